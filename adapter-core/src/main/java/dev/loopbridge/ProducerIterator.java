package dev.loopbridge;

import dev.loopbridge.internal.task.CurrentTask;
import dev.loopbridge.internal.task.LoopWaitQueue;
import dev.loopbridge.internal.task.OwnedIterator;
import dev.loopbridge.internal.task.TaskState;
import dev.loopbridge.internal.task.Watcher;
import java.util.ArrayDeque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An iterator that a task of its own feeds. It ends as that task does, and closing cancels it. */
abstract class ProducerIterator<T> extends OwnedIterator<T> implements AsyncIterator<T> {
  final TaskState<@Nullable Void> producer;

  private final LoopWaitQueue readers;
  private final UnreturnedValues leftovers;

  // Baton holder only.
  /** The oldest item that is ready. A generator rarely has more, and a field is quicker. */
  private @Nullable T first;

  private final ArrayDeque<T> rest = new ArrayDeque<>();
  private @Nullable Watcher started;
  private boolean outcomeTaken;

  ProducerIterator(TaskState<?> opener, String description) {
    super(opener);
    this.readers = new LoopWaitQueue(description);
    Coroutine.OfVoid body = this::produce;
    this.producer = Caller.of(opener).prepare(null, body.asCoroutine()).task();

    this.leftovers = new UnreturnedValues(opener.environment());
  }

  /** The body of the producer, which calls {@link #publish}. */
  abstract void produce() throws Exception;

  /** Called when a reader is about to wait for an item. */
  void onWanted() {}

  final void ensureStarted() {
    if (started == null) {
      started = producer.hold(opener, readers::wakeAll);
      startProducer(producer);
    }
  }

  final void publish(T item) {
    if (!isOpen()) {
      discard(item);
      return;
    }
    if (first == null) {
      first = item;
    } else {
      rest.add(item);
    }
    readers.wakeNext();
  }

  final int readyCount() {
    return first == null ? 0 : 1 + rest.size();
  }

  final void discard(@Nullable T item) {
    leftovers.discard(item);
  }

  @Override
  protected final boolean fetch(TaskState<?> reader) {
    ensureStarted();
    while (first == null && !producer.isDone() && isOpen()) {
      onWanted();
      readers.await(reader);
    }
    return first != null;
  }

  @Override
  protected @Nullable T poll() {
    return takeFirst();
  }

  private @Nullable T takeFirst() {
    T item = first;
    first = rest.poll();
    return item;
  }

  @Override
  public final void pushBack(T item) {
    if (!isOpen()) {
      discard(item);
      return;
    }
    if (first != null) {
      rest.addFirst(first);
    }
    first = item;
    readers.wakeNext();
  }

  @Override
  protected final @Nullable Throwable takeFailure() {
    outcomeTaken = true;
    producer.markRead();
    return producer.isSuccess() ? null : producer.error();
  }

  /** In a task of the same loop, also waits for the producer's clean-up and throws its failure. */
  @Override
  public final void close() {
    TaskState<?> closer = CurrentTask.orNull();
    if (closer != null
        && closer.isCaller()
        && closer.loop == opener.loop
        && started != null
        && !outcomeTaken
        && !producer.encloses(closer)) {
      closeAndWait(closer);
    } else {
      super.close();
    }
  }

  private void closeAndWait(TaskState<?> closer) {
    outcomeTaken = true;
    Watcher hold = producer.hold(closer, () -> {});
    super.close();
    closer.suspension.awaitCleanUp(producer);
    try {
      // If a cancel closed this earlier, the failure may have gone to the owner since.
      if (producer.hasUnreadFailure()) {
        producer.get();
      }
    } finally {
      hold.remove();
    }
  }

  @Override
  protected final void wakeNextReader() {
    readers.wakeNext();
  }

  @Override
  protected void release() {
    while (first != null) {
      discard(takeFirst());
    }
    if (started != null) {
      started.remove();
      opener.loop.cancelAsOwner(List.of(producer));
    }
    readers.wakeAll();
  }
}
