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
  private final ArrayDeque<T> ready = new ArrayDeque<>();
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
    if (isOpen()) {
      ready.add(item);
      readers.wakeNext();
    } else {
      discard(item);
    }
  }

  final int readyCount() {
    return ready.size();
  }

  final void discard(@Nullable T item) {
    leftovers.discard(item);
  }

  @Override
  protected final boolean fetch(TaskState<?> reader) {
    ensureStarted();
    while (ready.isEmpty() && !producer.isDone() && isOpen()) {
      onWanted();
      readers.await(reader);
    }
    return !ready.isEmpty();
  }

  @Override
  protected @Nullable T poll() {
    return ready.poll();
  }

  @Override
  public final void pushBack(T item) {
    if (isOpen()) {
      ready.addFirst(item);
      readers.wakeNext();
    } else {
      discard(item);
    }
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
    while (!ready.isEmpty()) {
      discard(ready.remove());
    }
    if (started != null) {
      started.remove();
      opener.loop.cancelAsOwner(List.of(producer));
    }
    readers.wakeAll();
  }
}
