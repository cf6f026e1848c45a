package dev.loopbridge;

import static java.util.Objects.requireNonNull;

import dev.loopbridge.internal.kernel.Cursor;
import dev.loopbridge.internal.kernel.Fiber;
import dev.loopbridge.internal.kernel.Unchecked;
import dev.loopbridge.internal.kernel.WaitQueue;
import dev.loopbridge.internal.kernel.Watcher;
import org.jspecify.annotations.Nullable;

/** {@code generate}: a producer in a task of its own, which runs only while an item is wanted. */
final class Generator<T> extends Cursor<T> implements AsyncIterator<T> {
  private final Fiber<@Nullable Void> producer;
  private final WaitQueue readers = new WaitQueue("a generator");
  private final WaitQueue emitters = new WaitQueue("the generator's reader");

  // Baton holder only.
  private @Nullable Watcher started;
  private boolean wanted;
  private @Nullable T item;

  Generator(Fiber<?> opener, Producer<T> body) {
    super(opener);
    Coroutine.OfVoid produce = () -> body.produce(this::emit);
    producer = new Fiber<>(opener.ledger(), null, ThreadLocals.carry(produce.asCoroutine()::await));
    opener.open(this);
  }

  private void emit(T next) {
    requireNonNull(next, "item");
    Fiber<?> emitter = Fiber.require("emit()");
    if (emitter.loop != opener.loop || producer.isDone()) {
      throw new IllegalStateException("emit() was called after the generator's body ended, or from"
          + " another loop. Emit from the body, or from tasks that it awaits.");
    }
    awaitWanted(emitter);
    wanted = false;
    item = next;
    readers.wakeAll();
    awaitWanted(emitter);
  }

  private void awaitWanted(Fiber<?> emitter) {
    while (!wanted && isOpen()) {
      emitters.await(emitter);
    }
    if (!isOpen()) {
      emitter.throwIfCancelled();
      throw new CancelledError();
    }
  }

  @Override
  protected boolean fetch(Fiber<?> reader) {
    if (started == null) {
      started = producer.hold(opener, readers::wakeAll);
      producer.startUnder(opener, false);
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
    Fiber<?> closer = Fiber.current();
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

  private void closeAndWait(Fiber<?> closer) {
    Watcher hold = producer.hold(closer, () -> {});
    super.close();
    Error cancel = closer.awaitDoneDespiteCancels(producer);
    try {
      if (cancel != null) {
        throw cancel;
      } else if (!producer.isCancelled()) {
        producer.get();
      }
    } finally {
      hold.remove();
    }
  }

  @Override
  protected void release() {
    item = null;
    if (started != null) {
      started.remove();
      producer.cancelWithWork();
    }
    readers.wakeAll();
    emitters.wakeAll();
  }
}
