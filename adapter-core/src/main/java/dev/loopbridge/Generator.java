package dev.loopbridge;

import static java.util.Objects.requireNonNull;

import dev.loopbridge.internal.task.CurrentTask;
import dev.loopbridge.internal.task.Discards;
import dev.loopbridge.internal.task.Environment;
import dev.loopbridge.internal.task.LoopWaitQueue;
import dev.loopbridge.internal.task.TaskState;
import org.jspecify.annotations.Nullable;

/** {@code generate}: a producer in a task of its own, which runs only while an item is wanted. */
final class Generator<T> extends ProducerIterator<T> {
  private final Producer<T> body;
  private final @Nullable Environment environment;
  private final LoopWaitQueue emitters = new LoopWaitQueue("the generator's reader");

  // Baton holder only.
  private boolean wanted;

  Generator(TaskState<?> opener, Producer<T> body) {
    super(opener, "a generator");
    this.body = body;
    this.environment = opener.environment();
    open();
  }

  @Override
  void produce() throws Exception {
    body.produce(this::emit);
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
    publish(next);
    awaitWanted(emitter);
    emitters.wakeNext(); // This task may have nothing more to emit.
  }

  private void awaitWanted(TaskState<?> emitter) {
    while (!wanted && isOpen()) {
      emitters.await(emitter);
    }
    if (!isOpen()) {
      emitter.cancellation.throwIfDue();
      throw new CancelledError();
    }
  }

  @Override
  void onWanted() {
    wanted = true;
    emitters.wakeNext();
  }

  @Override
  protected void release() {
    super.release();
    emitters.wakeAll();
  }
}
