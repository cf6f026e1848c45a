package dev.loopbridge;

import dev.loopbridge.internal.scheduler.Headroom;
import dev.loopbridge.internal.scheduler.Log;
import dev.loopbridge.internal.task.Discards;
import dev.loopbridge.internal.task.Environment;
import dev.loopbridge.internal.task.FutureState;
import dev.loopbridge.internal.task.OwnedSource;
import dev.loopbridge.internal.task.Source;
import dev.loopbridge.internal.task.TaskState;
import dev.loopbridge.internal.task.ThreadRole;
import dev.loopbridge.internal.task.UnreadOutcomes;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** A {@link CompletionStage} that decides a future, and is cancelled with it. */
final class StageSource<T extends @Nullable Object> implements Source {
  private final CompletionStage<T> stage;
  private final @Nullable Environment environment;
  private final UnreadOutcomes unread;
  private final AtomicBoolean silenced = new AtomicBoolean();

  private StageSource(TaskState<?> task, CompletionStage<T> stage) {
    this.stage = stage;
    this.environment = task.environment();
    this.unread = task.unread();
  }

  static <T extends @Nullable Object> T await(TaskState<?> task, CompletionStage<T> stage) {
    StageSource<T> source = new StageSource<>(task, stage);
    FutureState<T> state = new Awaited<>(task, source);
    source.decide(state);
    if (state.isDone() && task.suspension.checkpointWithoutThrow()) {
      state.dropUnread(task.unread());
      task.cancellation.throwIfDue();
    }
    return task.suspension.await(state);
  }

  /** Returns the stage as work of the task's owner. */
  static <T extends @Nullable Object> FutureState<T> startOwned(
      TaskState<?> task, CompletionStage<T> stage) {
    StageSource<T> source = new StageSource<>(task, stage);
    Owned<T> owned = new Owned<>(source);
    try {
      owned.startUnder(task);
    } finally {
      // The stage is already running, so even a cancelled future sees to its value.
      source.decide(owned);
    }
    return owned;
  }

  private void decide(FutureState<T> state) {
    CompletionStage<T> unused = stage.whenComplete((value, error) -> {
      Headroom.ensure();
      if (error == null && (silenced.get() || !state.offer(value))) {
        Discards.discard(environment, value);
      } else if (error != null && (silenced.get() || !state.fail(unwrap(error)))) {
        Log.afterCancel(error);
      }
    });
  }

  private static Throwable unwrap(Throwable error) {
    return error instanceof CompletionException && error.getCause() != null
        ? error.getCause()
        : error;
  }

  @Override
  public boolean silence() {
    return !silenced.getAndSet(true);
  }

  @Override
  public void sendCancel() {
    try {
      // HttpClient aborts its exchange only for true.
      ThreadRole.runOutsideCoroutine(() -> stage.toCompletableFuture().cancel(true));
    } catch (RuntimeException notCancellable) {
      Log.afterCancel(notCancellable);
    } catch (Throwable broken) {
      unread.report(broken);
    }
  }

  private static final class Awaited<T extends @Nullable Object> extends FutureState<T> {
    private final StageSource<T> source;

    Awaited(TaskState<?> task, StageSource<T> source) {
      super(task.loop, null);
      this.source = source;
    }

    @Override
    protected void onDone() {
      if (isCancelled()) {
        source.cancel();
      }
    }

    @Override
    protected @Nullable Runnable discardOf(Object value) {
      return Discards.of(source.environment, value);
    }

    @Override
    public String describe() {
      return "a CompletionStage";
    }
  }

  private static final class Owned<T extends @Nullable Object> extends OwnedSource<T> {

    private volatile @Nullable StageSource<T> source;

    Owned(StageSource<T> source) {
      super(source.unread, source);
      this.source = source;
    }

    @Override
    protected void onSourceDone() {
      source = null;
    }

    @Override
    protected @Nullable Runnable discardOf(Object value) {
      StageSource<T> live = source;
      return live == null ? null : Discards.of(live.environment, value);
    }

    @Override
    public String describe() {
      return "toFuture(a CompletionStage)";
    }
  }
}
