package dev.loopbridge.internal.streams;

import static java.util.Objects.requireNonNull;

import dev.loopbridge.CancelledError;
import dev.loopbridge.Output;
import dev.loopbridge.internal.scheduler.Headroom;
import dev.loopbridge.internal.scheduler.ThreadLocals;
import dev.loopbridge.internal.task.CurrentTask;
import dev.loopbridge.internal.task.TaskState;
import dev.loopbridge.internal.task.TaskThread;
import dev.loopbridge.internal.task.UnreadOutcomes;
import dev.loopbridge.internal.task.WaitQueue;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Subscriber;

/**
 * Runs a body that emits. Emitters that find no demand wait in line, and only the head of the line
 * is ever granted, so a unit of demand cannot be promised twice.
 */
abstract class ItemSubscription<T> extends BodySubscription<T> implements Output<T> {
  private final WaitQueue emitters = new WaitQueue("demand");

  // The baton holder writes it. While anyone is in line, it does so under the monitor of emitters.
  private long emitted;
  // Set only after the tasks have been cancelled, so that a refused emit throws that same cancel.
  private volatile boolean stopped;
  // Baton holder only.
  private boolean ended;

  ItemSubscription(Subscriber<? super T> subscriber, Host host, UnreadOutcomes unread) {
    super(subscriber, host, unread);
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
    TaskState<?> emitter;
    try {
      emitter = task.isCaller() ? task : otherEmitter();
      takeDemand(emitter);
    } catch (Throwable refused) {
      discard(item);
      throw refused;
    }
    push(emitter, item);
  }

  private TaskState<?> otherEmitter() {
    if (ended) { // Read without the baton only to choose the better message.
      throw afterEnd();
    }
    TaskState<?> emitter = CurrentTask.require("emit()");
    if (emitter.loop != task.loop) {
      throw new IllegalStateException("emit() was called by a task of another loop. Emit from the"
          + " body or its tasks, or hand them the items through an AsyncQueue.");
    }
    return emitter;
  }

  /** Suspends until a unit of demand is the caller's. It must then {@link #push} at once. */
  void takeDemand(TaskState<?> emitter) {
    emitter.suspension.checkpoint();
    if (emitted < requested() && !emitters.hasWaiters()) {
      emitted++;
    } else if (!stopped && !ended) {
      waitInLine(emitter);
    }
    if (ended) {
      throw afterEnd();
    }
    if (stopped) {
      emitter.cancellation.throwIfDue();
      throw new CancelledError();
    }
  }

  private void waitInLine(TaskState<?> emitter) {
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

  void push(TaskState<?> emitter, T item) {
    TaskThread thread = emitter.thread();
    thread.stepOutside();
    try {
      if (ThreadLocals.inUse()) { // Behind share(), the subscriber may serve another request.
        ThreadLocals.runWithout(() -> subscriber.onNext(item));
      } else {
        subscriber.onNext(item);
      }
    } catch (Throwable thrown) {
      onNextThrew(thrown);
    } finally {
      thread.stepInside();
    }
  }

  @Override
  void onDemand() {
    if (emitters.hasWaiters()) {
      synchronized (emitters) {
        grantIfPossible();
      }
      // A subscriber may lose the items that come inside its request, as Vert.x's own does.
      task.loop.runWithoutWaiting(emitters::wake);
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
