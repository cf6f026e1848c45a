package dev.loopbridge;

import static java.util.Objects.requireNonNull;

import dev.loopbridge.internal.scheduler.Arguments;
import dev.loopbridge.internal.scheduler.Unchecked;
import dev.loopbridge.internal.task.CurrentTask;
import dev.loopbridge.internal.task.Rewindable;
import dev.loopbridge.internal.task.TaskState;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** {@code nextBatch}: reads under a timeout, and gives the items back if it cannot return them. */
final class Batch {
  private static final String CALL = "nextBatch()";

  private Batch() {}

  static <T> List<T> next(AsyncIterator<T> items, int max, Duration window) {
    Arguments.atLeast(1, max, "max");
    requireNonNull(window, "window");
    TaskState<?> task = CurrentTask.require(CALL);
    List<T> batch = new ArrayList<>();
    if (!items.hasNext()) {
      return batch;
    }
    Rewindable<T> source = items instanceof Rewindable
        ? Unchecked.cast(items)
        : new Foreign<>(items, new UnreturnedValues(task.environment()));
    try {
      batch.add(items.next());
      Timeout.orEmpty(CALL, window, () -> {
        while (batch.size() < max && source.awaitItem()) {
          batch.add(items.next());
        }
        return batch;
      });
      task.cancellation.throwIfOwnerCancelIsDue();
      return batch;
    } catch (Throwable error) {
      for (int i = batch.size() - 1; i >= 0; i--) {
        source.pushBack(batch.get(i));
      }
      throw Unchecked.rethrow(error);
    }
  }

  /** A user's own iterator, which has nowhere to keep an item or a failure. */
  private record Foreign<T>(AsyncIterator<T> items, UnreturnedValues leftovers)
      implements Rewindable<T> {
    @Override
    public boolean awaitItem() {
      return items.hasNext();
    }

    @Override
    public void pushBack(T item) {
      leftovers.discard(item);
    }
  }
}
