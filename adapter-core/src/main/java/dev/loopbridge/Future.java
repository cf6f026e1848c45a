package dev.loopbridge;

import static java.util.Objects.requireNonNull;

import dev.loopbridge.internal.scheduler.Headroom;
import dev.loopbridge.internal.task.CurrentTask;
import dev.loopbridge.internal.task.FutureState;
import dev.loopbridge.internal.task.TaskState;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A result that may not be there yet. Any thread may call any method but {@link #await}, and a task
 * of any loop may await it.
 *
 * <p>{@link #await}, {@link #result} and {@link #outcome} retrieve a failure. One that nobody
 * retrieves fails the subscription that owns the future, or else reaches the {@linkplain
 * EventLoop#setExceptionHandler exception handler}.
 *
 * @param <T> the value
 */
public sealed class Future<T extends @Nullable Object> implements Awaitable<T>
    permits Promise, Task {
  @SuppressWarnings("rawtypes")
  private static final AtomicReferenceFieldUpdater<Future, DoneCallbacks> CALLBACKS =
      AtomicReferenceFieldUpdater.newUpdater(Future.class, DoneCallbacks.class, "callbacks");

  final FutureState<T> state;
  // Set once, by whoever first needs it.
  private volatile @Nullable DoneCallbacks callbacks;

  Future(FutureState<T> state) {
    this.state = state;
  }

  /**
   * Suspends until this future is done, if it is not, and returns its value. Cancelling the caller
   * cancels this future; {@link Async#shield} prevents that.
   *
   * @throws Exception the original failure
   * @throws CancelledError if this future or the caller is cancelled
   */
  @Override
  public final T await() throws Exception {
    TaskState<?> task = CurrentTask.require("await()");
    if (isDone()) {
      task.suspension.yieldIfLongRunning();
    }
    return task.suspension.await(state);
  }

  /** Returns whether this future has a value, has failed or was cancelled. */
  public final boolean isDone() {
    return state.isDone();
  }

  /** Returns whether this future has ended by being cancelled. */
  public final boolean isCancelled() {
    return state.isCancelled();
  }

  /**
   * Cancels this future, and returns false if it was done. A task is not done at once: it is thrown
   * a {@link CancelledError} where it is suspended, and may clean up.
   */
  public final boolean cancel() {
    Headroom.ensure();
    return state.cancel();
  }

  /**
   * Returns the value, without waiting.
   *
   * @throws Exception the original failure
   * @throws CancelledError if this future was cancelled
   * @throws IllegalStateException if it is not done
   */
  public final T result() throws Exception {
    checkDone("result()");
    return state.get();
  }

  /**
   * Returns how this future ended, without waiting.
   *
   * @throws IllegalStateException if it is not done
   */
  public final Outcome<T> outcome() {
    checkDone("outcome()");
    state.markRead();
    return peek(state);
  }

  /** Has this future's loop run {@code callback} once it is done: in a later turn, never inline. */
  public final void addDoneCallback(Consumer<? super Future<T>> callback) {
    requireNonNull(callback, "callback");
    Headroom.ensure();
    callbacks().add(state, callback, () -> callback.accept(this));
  }

  /** Removes each registration of {@code callback} from a pending future, and returns how many. */
  public final int removeDoneCallback(Consumer<? super Future<T>> callback) {
    requireNonNull(callback, "callback");
    return callbacks().remove(callback);
  }

  /**
   * Returns a {@link CompletableFuture} that ends as this one does, and takes over its failure.
   * Cancelling either cancels the other.
   */
  public final CompletableFuture<T> toCompletableFuture() {
    return Stages.toCompletableFuture(state);
  }

  @Override
  public String toString() {
    return getClass().getSimpleName() + "[" + status() + "]";
  }

  final String status() {
    if (!isDone()) {
      return "pending";
    }
    return isCancelled()
        ? "cancelled"
        : state.isSuccess() ? "succeeded" : "failed: " + state.error();
  }

  static <T extends @Nullable Object> Outcome<T> peek(FutureState<? extends T> done) {
    return done.isSuccess()
        ? new Outcome.Success<>(done.value())
        : new Outcome.Failure<>(done.error());
  }

  private void checkDone(String call) {
    if (!isDone()) {
      throw new IllegalStateException(call + " never waits, and this future is not done."
          + " Call await() in a coroutine, or use addDoneCallback.");
    }
  }

  private DoneCallbacks callbacks() {
    if (callbacks == null) {
      CALLBACKS.compareAndSet(this, null, new DoneCallbacks());
    }
    return requireNonNull(callbacks);
  }
}
