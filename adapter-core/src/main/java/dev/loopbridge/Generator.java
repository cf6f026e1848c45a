package dev.loopbridge;

import static java.util.Objects.requireNonNull;

import dev.loopbridge.internal.scheduler.Unchecked;
import dev.loopbridge.internal.task.CurrentTask;
import dev.loopbridge.internal.task.Cursor;
import dev.loopbridge.internal.task.Discards;
import dev.loopbridge.internal.task.Environment;
import dev.loopbridge.internal.task.TaskState;
import dev.loopbridge.internal.task.WaitQueue;
import dev.loopbridge.internal.task.Watcher;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code generate}: a producer in a task of its own, which runs only while an item is wanted. */
final class Generator<T> extends Cursor<T> implements AsyncIterator<T> {
  private final TaskState<@Nullable Void> producer;
  private final @Nullable Environment environment;
  private final WaitQueue readers = new WaitQueue("a generator");
  private final WaitQueue emitters = new WaitQueue("the generator's reader");

  // Baton holder only.
  private @Nullable Watcher started;
  private boolean wanted;
  private @Nullable T item;

  Generator(TaskState<?> opener, Producer<T> body) {
    super(opener);
    Coroutine.OfVoid produce = () -> body.produce(this::emit);
    producer = Caller.of(opener).prepare(null, produce.asCoroutine()).task();
    environment = opener.environment();
    open();
  }

  private void emit(T next) {
    requireNonNull(next, "item");
    TaskState<?> emitter = CurrentTask.require("emit()");
    if (emitter.loop != opener.loop || producer.isDone()) {
      throw new IllegalStateException("emit() was called after the generator's body ended, or from"
          + " another loop. Emit from the body, or from tasks that it awaits.");
    }
    try {
      awaitWanted(emitter);
    } catch (Throwable refused) {
      Discards.discard(environment, next);
      throw refused;
    }
    wanted = false;
    item = next;
    readers.wakeAll();
    awaitWanted(emitter);
  }

  private void awaitWanted(TaskState<?> emitter) {
    while (!wanted && isOpen()) {
      emitters.await(emitter);
    }
    if (!isOpen()) {
      emitter.throwIfCancelled();
      throw new CancelledError();
    }
  }

  @Override
  protected boolean fetch(TaskState<?> reader) {
    if (started == null) {
      started = producer.hold(opener, readers::wakeAll);
      producer.startFor(this);
    }
    while (item == null && !producer.isDone() && isOpen()) {
      wanted = true;
      emitters.wakeAll();
      readers.await(reader);
    }
    if (item == null && isOpen() && !producer.isSuccess()) {
      producer.markRead();
      super.close();
      throw Unchecked.rethrow(producer.error());
    }
    return item != null;
  }

  @Override
  protected @Nullable T poll() {
    T taken = item;
    item = null;
    return taken;
  }

  /** In a task of the same loop, also waits for the producer's clean-up and throws its failure. */
  @Override
  public void close() {
    TaskState<?> closer = CurrentTask.orNull();
    if (closer != null
        && closer.isCaller()
        && closer.loop == opener.loop
        && closer != producer
        && isOpen()
        && started != null) {
      closeAndWait(closer);
    } else {
      super.close();
    }
  }

  private void closeAndWait(TaskState<?> closer) {
    Watcher hold = producer.hold(closer, () -> {});
    super.close();
    closer.suspension.awaitCleanUp(producer);
    try {
      if (!producer.isCancelled()) {
        producer.get();
      }
    } finally {
      hold.remove();
    }
  }

  @Override
  protected void release() {
    Discards.discard(environment, poll());
    if (started != null) {
      started.remove();
      opener.loop.cancelAsOwner(List.of(producer));
    }
    readers.wakeAll();
    emitters.wakeAll();
  }
}
