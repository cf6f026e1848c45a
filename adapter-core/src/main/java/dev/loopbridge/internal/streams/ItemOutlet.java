package dev.loopbridge.internal.streams;

import static java.util.Objects.requireNonNull;

import dev.loopbridge.CancelledError;
import dev.loopbridge.Output;
import dev.loopbridge.internal.kernel.Fiber;
import dev.loopbridge.internal.kernel.Headroom;
import dev.loopbridge.internal.kernel.Ledger;
import dev.loopbridge.internal.kernel.WaitQueue;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Subscriber;

/**
 * Runs a body that emits. Emitters that find no demand wait in line, and only the head of the line
 * is ever granted, so a unit of demand cannot be promised twice.
 */
abstract class ItemOutlet<T> extends BodyOutlet<T> implements Output<T> {
  private final WaitQueue emitters = new WaitQueue("demand");

  // The baton holder writes: under the monitor of emitters, unless nobody is in line.
  private long emitted;
  // Set once the tasks have been marked, so that a refused emit is their one cancel.
  private volatile boolean stopped;
  // Baton holder only.
  private boolean ended;

  ItemOutlet(Subscriber<? super T> subscriber, Host host, Ledger ledger) {
    super(subscriber, host, ledger);
  }

  abstract void produce() throws Exception;

  @Override
  @Nullable
  T runBody() throws Exception {
    produce();
    return null;
  }

  @Override
  public void emit(T item) {
    requireNonNull(item, "item");
    Fiber<?> emitter;
    try {
      emitter = fiber.isCaller() ? fiber : otherEmitter();
      takeDemand(emitter);
    } catch (Throwable refused) {
      discard(item);
      throw refused;
    }
    push(emitter, item);
  }

  private Fiber<?> otherEmitter() {
    if (ended) { // Read without the baton only to choose the better message.
      throw afterEnd();
    }
    Fiber<?> emitter = Fiber.require("emit()");
    if (emitter.loop != fiber.loop) {
      throw new IllegalStateException("emit() was called by a task of another loop. Emit from the"
          + " body or its tasks, or hand them the items through an AsyncQueue.");
    }
    return emitter;
  }

  /** Suspends until a unit of demand is the caller's. It must then {@link #push} at once. */
  void takeDemand(Fiber<?> emitter) {
    emitter.checkpoint();
    if (emitted < requested() && !emitters.hasWaiters()) {
      emitted++;
    } else if (!stopped && !ended) {
      waitInLine(emitter);
    }
    if (ended) {
      throw afterEnd();
    }
    if (stopped) {
      emitter.throwIfCancelled();
      throw new CancelledError();
    }
  }

  private void waitInLine(Fiber<?> emitter) {
    Headroom.ensure();
    WaitQueue.Waiter waiter = emitters.add(emitter);
    onDemand();
    waiter.await((granted, cancelled) -> {
      if (!cancelled) {
        emitted++;
      }
      grantIfPossible();
    });
  }

  void push(Fiber<?> emitter, T item) {
    emitter.stepOutside();
    try {
      subscriber.onNext(item);
    } catch (Throwable thrown) {
      if (isOpen()) {
        fault(thrown);
      } else {
        report(thrown);
      }
    } finally {
      emitter.stepInside();
    }
  }

  @Override
  void onDemand() {
    if (emitters.hasWaiters()) {
      synchronized (emitters) {
        grantIfPossible();
      }
      emitters.wake();
    }
  }

  private void grantIfPossible() {
    if (emitted < requested() || stopped) {
      emitters.grantHead();
    }
  }

  @Override
  void stop() {
    super.stop();
    releaseEmitters();
  }

  @Override
  public void onEnd(@Nullable Throwable error) {
    ended = true;
    releaseEmitters();
    super.onEnd(error);
  }

  /** Tasks that the body does not own may be waiting too. */
  private void releaseEmitters() {
    stopped = true;
    onDemand();
  }

  private static IllegalStateException afterEnd() {
    return new IllegalStateException("emit() was called after the subscription ended. Emit from the"
        + " body, or from a task started with createTask, for which the subscription waits.");
  }
}
