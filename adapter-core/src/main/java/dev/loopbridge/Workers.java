package dev.loopbridge;

import static java.util.Objects.requireNonNull;

import dev.loopbridge.internal.scheduler.Arguments;
import dev.loopbridge.internal.scheduler.ThreadLocals;
import dev.loopbridge.internal.scheduler.Unchecked;
import dev.loopbridge.internal.task.CurrentTask;
import dev.loopbridge.internal.task.ForgottenAwait;
import dev.loopbridge.internal.task.LoopWaitQueue;
import dev.loopbridge.internal.task.TaskState;
import java.util.Iterator;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Applies a function to the items of a source, a bounded number at a time, in a task group.
 *
 * <p>The group's children are workers, which take turns at reading the source. Each runs its calls
 * as tasks on its own thread, so an item costs neither a thread nor a turn. Before a call, a worker
 * makes sure that another is there to read on, should the call suspend.
 */
final class Workers<T extends @Nullable Object, R extends @Nullable Object> {
  /** Where the results go. */
  interface Results<R extends @Nullable Object> {
    /** Returns what takes the result of the call that is starting. */
    Consumer<R> reserve();

    /** If this becomes true other than by a result, call {@link Workers#onRoom}. */
    default boolean hasRoom() {
      return true;
    }
  }

  private final String call;
  private final Iterator<T> source;
  private final int limit;
  private final AsyncFunction<T, R> function;
  private final Results<R> results;
  private final LoopWaitQueue idle = new LoopWaitQueue("its turn to take an item");

  // Baton holder only.
  private int workersStarted;
  private boolean reading;
  /** Whether a worker has been started or woken, and is yet to run. */
  private boolean readerIsComing;

  private boolean exhausted;
  private boolean aWorkerFailed;

  Workers(
      String call, Iterable<T> items, int limit, AsyncFunction<T, R> function, Results<R> results) {
    this.call = call;
    this.limit = limit;
    this.function = function;
    this.results = results;
    this.source = items.iterator();
  }

  /** Checks the arguments that all concurrent forms have. */
  static void check(Iterable<?> items, int maxConcurrency, Object function, String name) {
    requireNonNull(items, "items");
    Arguments.atLeast(1, maxConcurrency, "maxConcurrency");
    requireNonNull(function, name);
  }

  /** Returns when every call has ended, and the source is closed. */
  void run(TaskState<?> task) throws Exception {
    try (AsyncIterator<T> closing = closeableSource()) {
      TaskGroup.runWorkers(task, group -> {
        ensureNextReader(group);
        return Unchecked.cast(null);
      });
      // A group overlooks a cancelled child, but here that would leave a hole in the results.
      if (aWorkerFailed || !exhausted) {
        task.cancellation.throwIfDue();
        throw new CancelledError();
      }
    }
  }

  @Nullable
  AsyncIterator<T> closeableSource() {
    return source instanceof AsyncIterator<T> closeable ? closeable : null;
  }

  void onRoom() {
    if (!readerIsComing && !reading && idle.hasWaiters() && results.hasRoom()) {
      readerIsComing = idle.wakeNext();
    }
  }

  private void ensureNextReader(TaskGroup group) {
    if (idle.hasWaiters()) {
      onRoom();
    } else if (!readerIsComing && workersStarted < limit && goesOn(group)) {
      readerIsComing = true;
      workersStarted++;
      group.createTask(call + " worker", new Worker(group));
    }
  }

  private boolean goesOn(TaskGroup group) {
    return !exhausted && !aWorkerFailed && !group.isAborting();
  }

  private final class Worker implements Coroutine.OfVoid, Callable<@Nullable Void> {
    private final TaskGroup group;
    // Kept here, because in the call's own task it would count as a failure that nobody reads.
    private @Nullable Throwable failure;

    Worker(TaskGroup group) {
      this.group = group;
    }

    @Override
    public void await() {
      TaskState<?> worker = CurrentTask.caller(call);
      readerIsComing = false;
      try {
        while (goesOn(group)) {
          if (reading || !results.hasRoom()) {
            idle.await(worker);
            readerIsComing = false;
          } else {
            takeItem(worker);
          }
        }
      } catch (Throwable error) {
        aWorkerFailed = true;
        if (error instanceof CancelledError) {
          group.cancel();
        }
        throw error;
      }
    }

    private void takeItem(TaskState<?> worker) {
      reading = true;
      worker.suspension.checkpoint();
      if (goesOn(group) && !source.hasNext()) {
        exhausted = true;
        idle.wakeAll();
      }
      if (goesOn(group)) {
        TaskState<@Nullable Void> task =
            new TaskState<>(worker.unread(), null, worker.environment(), ThreadLocals.carry(this));
        task.runOnThreadOf(worker, task);
        Thread.interrupted(); // The next call must not inherit it.
        if (failure != null) {
          throw Unchecked.rethrow(failure);
        }
        task.get();
      }
    }

    /** The body of one call. It takes the item itself, as it may be cancelled before it starts. */
    @Override
    @SuppressWarnings("NullAway") // It does not follow nullness through type arguments.
    public @Nullable Void call() {
      try {
        T item = source.next();
        Consumer<R> place = results.reserve();
        reading = false;
        ensureNextReader(group);
        place.accept(ForgottenAwait.check(call, () -> function.apply(item)));
      } catch (CancelledError cancel) {
        throw cancel;
      } catch (Throwable error) {
        failure = error;
      }
      return null;
    }
  }
}
