package dev.loopbridge;

import dev.loopbridge.internal.scheduler.RunOn;
import dev.loopbridge.internal.task.DerivedFuture;
import dev.loopbridge.internal.task.Discards;
import dev.loopbridge.internal.task.Environment;
import dev.loopbridge.internal.task.FutureState;
import dev.loopbridge.internal.task.TaskState;
import dev.loopbridge.internal.task.Watcher;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A future that mirrors another, and can be cancelled without it. */
final class Shield<T extends @Nullable Object> extends DerivedFuture<T> {
  private final FutureState<T> inner;
  private final boolean wasCoroutine;
  private final Watcher watcher;

  // Baton holder only. Null once the operand has ended, as it holds the caller's Context.
  private @Nullable Environment environment;

  private Shield(Caller caller, FutureState<T> inner, boolean wasCoroutine) {
    super(caller.loop(), caller.unread(), null);
    this.inner = inner;
    this.wasCoroutine = wasCoroutine;
    this.environment = wasCoroutine ? caller.environment() : null;
    // The caller holds the baton, so the action cannot run before this constructor returns.
    this.watcher =
        inner.watch(loop, wasCoroutine ? RunOn.LOOP_THREAD : RunOn.ANY_THREAD, this::mirror);
  }

  static <T extends @Nullable Object> Future<T> of(Awaitable<T> operand) {
    Caller caller = Caller.of("shield()");
    TaskState<?> task = caller.task();
    if (task != null && task.cancellation.isOverdue() && !(operand instanceof Future)) {
      task.cancellation.throwIfDue(); // Or a retry loop could go on starting work for ever.
    }
    Future<T> inner = operand instanceof Future<T> future ? future : caller.startUnowned(operand);
    if (inner.isDone()) {
      return inner;
    }
    if (task != null) {
      inner.state.takeFromOwner(task);
    }
    return new Future<>(new Shield<>(caller, inner.state, inner != operand));
  }

  private void mirror() {
    if (inner.isCancelled()) {
      cancel();
    } else if (inner.isSuccess()) {
      if (!offer(inner.value()) && wasCoroutine) {
        Discards.discard(environment, inner.value());
      }
    } else if (!failLike(inner) && wasCoroutine) {
      inner.dropUnread(unread());
    }
    environment = null;
  }

  @Override
  protected void onDone() {
    super.onDone();
    if (isCancelled() && !wasCoroutine) {
      inner.markOrphan();
      watcher.remove();
    }
  }

  @Override
  protected List<? extends FutureState<?>> parts() {
    return List.of(inner);
  }

  @Override
  public String describe() {
    return (inner instanceof Shield ? "a future" : inner.describe()) + ", shielded";
  }
}
