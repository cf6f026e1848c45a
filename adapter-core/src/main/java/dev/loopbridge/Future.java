package dev.loopbridge;

import static java.util.Objects.requireNonNull;

import dev.loopbridge.internal.kernel.Cell;
import dev.loopbridge.internal.kernel.Fiber;
import dev.loopbridge.internal.kernel.Headroom;
import dev.loopbridge.internal.kernel.Place;
import java.util.concurrent.CompletableFuture;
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
  final Cell<T> cell;

  Future(Cell<T> cell) {
    this.cell = cell;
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
    Fiber<?> fiber = Fiber.require("await()");
    if (isDone()) {
      fiber.yieldIfOverdue();
    }
    return fiber.await(cell);
  }

  /** Returns whether this future has a value, has failed or was cancelled. */
  public final boolean isDone() {
    return cell.isDone();
  }

  /** Returns whether this future has ended by being cancelled. */
  public final boolean isCancelled() {
    return cell.isCancelled();
  }

  /**
   * Cancels this future, and returns false if it was done. A task is not done at once: it is thrown
   * a {@link CancelledError} where it is suspended, and may clean up.
   */
  public final boolean cancel() {
    Headroom.ensure();
    return cell.cancel();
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
    return cell.get();
  }

  /**
   * Returns how this future ended, without waiting.
   *
   * @throws IllegalStateException if it is not done
   */
  public final Outcome<T> outcome() {
    checkDone("outcome()");
    cell.markRead();
    return peek(cell);
  }

  /** Has this future's loop run {@code callback} once it is done: in a later turn, never inline. */
  public final void addDoneCallback(Consumer<? super Future<T>> callback) {
    requireNonNull(callback, "callback");
    Headroom.ensure();
    cell.watch(cell.loop, Place.CALLBACK_THREAD, new DoneCallback<>(this, callback));
  }

  /** Removes each registration of {@code callback} from a pending future, and returns how many. */
  public final int removeDoneCallback(Consumer<? super Future<T>> callback) {
    requireNonNull(callback, "callback");
    return cell.unwatch(new DoneCallback<>(this, callback)::equals);
  }

  /**
   * Returns a {@link CompletableFuture} that ends as this one does, and takes over its failure.
   * Cancelling either cancels the other.
   */
  public final CompletableFuture<T> toCompletableFuture() {
    return Stages.toCompletableFuture(cell);
  }

  @Override
  public String toString() {
    return getClass().getSimpleName() + "[" + state() + "]";
  }

  final String state() {
    if (!isDone()) {
      return "pending";
    }
    return isCancelled() ? "cancelled" : cell.isSuccess() ? "succeeded" : "failed: " + cell.error();
  }

  static <T extends @Nullable Object> Outcome<T> peek(Cell<? extends T> done) {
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

  private record DoneCallback<T extends @Nullable Object>(
      Future<T> future, Consumer<? super Future<T>> callback) implements Runnable {
    @Override
    public void run() {
      callback.accept(future);
    }
  }
}
