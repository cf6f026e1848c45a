package dev.loopbridge.internal.streams;

import dev.loopbridge.Awaitable;
import dev.loopbridge.Future;
import dev.loopbridge.internal.scheduler.HookedWork;
import dev.loopbridge.internal.scheduler.RunOn;
import dev.loopbridge.internal.task.FutureState;
import dev.loopbridge.internal.task.LoopWaitQueue;
import dev.loopbridge.internal.task.TaskState;
import dev.loopbridge.internal.task.Watcher;
import java.util.ArrayDeque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.reactivestreams.Subscriber;

/** The subscription of {@code toFlux} and its kin: emits the values of futures and coroutines. */
final class MergeSubscription<T> extends ItemSubscription<T> {
  private final List<Awaitable<T>> work;
  private final boolean inOrder;
  private final LoopWaitQueue waiting = new LoopWaitQueue("the next result");

  // Filled by the subscribing thread before the body starts, and then the baton holder's.
  private final ArrayDeque<Operand> viewed = new ArrayDeque<>();
  // Baton holder only. An operand is watched until it has been emitted.
  private final Set<Operand> watched = new LinkedHashSet<>();
  private final ArrayDeque<Operand> line = new ArrayDeque<>();

  MergeSubscription(
      Subscriber<? super T> subscriber, Host host, List<Awaitable<T>> work, boolean inOrder) {
    super(subscriber, host, unreadFor(null, host));
    this.work = work;
    this.inOrder = inOrder;
  }

  @Override
  void start() {
    // The subscriber is a waiter of these futures from now on, not only once the body runs.
    for (Awaitable<T> awaitable : work) {
      if (awaitable instanceof Future<T> future) {
        viewed.add(new Operand(Internals.stateOf(future)));
      }
    }
    super.start();
  }

  @Override
  void produce() {
    for (Awaitable<T> awaitable : work) {
      Operand operand =
          awaitable instanceof Future<T> ? viewed.remove() : new Operand(startTask(awaitable));
      watched.add(operand);
      if (inOrder) {
        line.add(operand);
      }
    }
    while (!watched.isEmpty()) {
      while (line.isEmpty() || !line.element().state.isDone()) {
        waiting.await(task);
      }
      Operand next = line.remove();
      emitValueOf(next.state);
      watched.remove(next);
      next.watcher.remove();
    }
  }

  /** Starts a task whose value is discarded unless it is emitted. */
  private FutureState<T> startTask(Awaitable<T> coroutine) {
    TaskState<T> started =
        new TaskState<>(task.unread(), null, environment, HookedWork.of(coroutine::await));
    started.discardValueIfUnread();
    started.startUnder(task, false);
    return started;
  }

  /** Reads the future only once there is demand, so that a cancel leaves its value where it was. */
  private void emitValueOf(FutureState<T> done) {
    if (done.isSuccess() && done.value() != null) {
      takeDemand(task);
      push(task, done.get());
    } else {
      done.get();
    }
  }

  @Override
  public void onBodyEnd() {
    viewed.forEach(operand -> operand.watcher.remove());
    watched.forEach(operand -> operand.watcher.remove());
  }

  private final class Operand {
    final FutureState<T> state;
    final Watcher watcher;

    Operand(FutureState<T> state) {
      this.state = state;
      this.watcher = state.holdForView(task.loop, RunOn.ANY_THREAD, this::onDone);
    }

    private void onDone() {
      if (!inOrder) {
        line.add(this);
      }
      waiting.wakeAll();
    }
  }
}
