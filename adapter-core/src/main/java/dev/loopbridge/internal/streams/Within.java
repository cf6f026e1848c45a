package dev.loopbridge.internal.streams;

import static java.util.Objects.requireNonNull;

import dev.loopbridge.Coroutine;
import dev.loopbridge.internal.scheduler.RunOn;
import dev.loopbridge.internal.task.Block;
import dev.loopbridge.internal.task.Cancel;
import dev.loopbridge.internal.task.ForgottenAwait;
import dev.loopbridge.internal.task.FutureState;
import dev.loopbridge.internal.task.Signal;
import dev.loopbridge.internal.task.TaskState;
import dev.loopbridge.internal.task.ThreadRole;
import dev.loopbridge.internal.task.Watcher;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.reactivestreams.Subscriber;

/**
 * One call of {@code within}. Each subscription by the operator is an <i>attempt</i> at the body,
 * nested in the caller. When the caller is cancelled, the attempts clean up before the operator
 * hears anything.
 *
 * <p>An attempt runs on the caller's thread, unless another is running there.
 */
final class Within<T> implements Origin<T> {
  private enum Phase {
    RUNNING,
    /** No attempt starts, and last signals are kept back. */
    CLEANING_UP,
    OVER
  }

  private final TaskState<?> caller;
  private final Coroutine<? extends @Nullable T> body;

  // Baton holder only.
  private Phase phase = Phase.RUNNING;
  private final Set<Attempt> running = new LinkedHashSet<>(2);
  private final ArrayDeque<Attempt> queued = new ArrayDeque<>(1);
  private final List<Runnable> keptBack = new ArrayList<>(0);
  /** The attempt that the caller is to run next. */
  private @Nullable Attempt next;

  private boolean threadIsLent;
  private @Nullable Signal change;

  Within(TaskState<?> caller, Coroutine<? extends @Nullable T> body) {
    this.caller = caller;
    this.body = body;
  }

  @Override
  public void subscribe(Subscriber<? super T> subscriber, Host host) {
    new Attempt(subscriber, host).open();
  }

  @Nullable
  T await(Connector connector, Function<Origin<T>, Publisher<T>> operator) {
    caller.suspension.checkpoint();
    Publisher<T> operated = requireNonNull(operator.apply(this), "The operator returned null.");
    Block block = Block.open(caller);
    FutureState<@Nullable T> result = new ValueSubscriber<T>(
            caller, connector, ValueSubscriber.Take.ONLY, null)
        .startExempt(operated);
    Watcher watcher = result.holdUrgently(caller, this::beginCleanUp);
    Error cancel = runAttempts();
    if (cancel != null && !result.cancel()) {
      result.dropUnread(caller.unread());
    }
    watcher.remove();
    phase = Phase.OVER;
    ThreadRole.runOutsideCoroutine(() -> {
      keptBack.forEach(Runnable::run);
      startQueued();
    });
    block.close();
    if (cancel != null) {
      throw cancel;
    }
    return result.get();
  }

  /** Returns when the operator has ended or the caller is cancelled, and no attempt is left. */
  private @Nullable Error runAttempts() {
    Error cancel = null;
    while (phase == Phase.RUNNING || !running.isEmpty()) {
      Attempt attempt = next;
      next = null;
      change = new Change();
      Error thrown;
      if (attempt != null) {
        threadIsLent = true;
        attempt.task.runOnThreadOf(caller, change);
        threadIsLent = false;
        thrown =
            phase == Phase.RUNNING || !keptBack.isEmpty() ? caller.cancellation.takeIfDue() : null;
      } else if (phase == Phase.RUNNING) {
        thrown = caller.suspension.awaitCatchingCancel(change);
      } else {
        thrown = caller.suspension.awaitCleanUpOrCancel(change);
      }
      if (thrown != null) {
        cancel = cancel == null ? thrown : cancel;
        beginCleanUp();
      }
    }
    return cancel;
  }

  private void wakeCaller() {
    if (change != null && !threadIsLent) {
      change.fire();
    }
  }

  private void beginCleanUp() {
    if (phase == Phase.RUNNING) {
      phase = Phase.CLEANING_UP;
      List.copyOf(running).forEach(Attempt::stop);
      wakeCaller();
    }
  }

  private void startQueued() {
    while (!queued.isEmpty()
        && phase != Phase.CLEANING_UP
        && running.stream().allMatch(Attempt::isOpen)) {
      Attempt attempt = queued.remove();
      if (phase == Phase.OVER) {
        attempt.finish(
            null,
            new IllegalStateException("The Mono that within() gave its operator was subscribed to"
                + " after within() ended. To run a body later, use mono(() -> ...)."));
      } else if (attempt.isOpen()) {
        start(attempt);
      }
    }
  }

  private void start(Attempt attempt) {
    boolean alone = running.isEmpty();
    running.add(attempt);
    if (alone) {
      next = attempt;
      wakeCaller();
    } else {
      attempt.task.startOnBehalfOf(caller);
    }
  }

  /** What the caller waits for. Its cancel starts the clean-up, and is thrown after that. */
  private final class Change extends Signal {
    Change() {
      super(caller, "within()");
    }

    @Override
    public boolean cancel(Cancel cancel) {
      beginCleanUp(); // Now, not when the caller resumes: an attempt could end before that.
      return false;
    }
  }

  private final class Attempt extends BodySubscription<T> {
    Attempt(Subscriber<? super T> subscriber, Host host) {
      super(subscriber, host, caller.unread());
    }

    @Override
    @Nullable
    T runBody() throws Exception {
      return ForgottenAwait.check("within()", body::await);
    }

    @Override
    void start() {
      caller.loop.runOrSubmit(RunOn.LOOP_THREAD, () -> {
        queued.add(this);
        startQueued();
      });
    }

    @Override
    public void onEnd(@Nullable Throwable error) {
      if (caller.cancellation.mustThrowOwnerCancel()) {
        beginCleanUp(); // The owner's cancel has reached this attempt, but not yet the caller.
      }
      running.remove(this);
      if (phase == Phase.RUNNING) {
        super.onEnd(error);
        startQueued();
      } else {
        keptBack.add(() -> super.onEnd(error));
        wakeCaller();
      }
    }
  }
}
