package dev.loopbridge.internal.streams;

import dev.loopbridge.Awaitable;
import dev.loopbridge.Future;
import dev.loopbridge.internal.kernel.Cell;
import dev.loopbridge.internal.kernel.Fiber;
import dev.loopbridge.internal.kernel.Place;
import dev.loopbridge.internal.kernel.WaitQueue;
import dev.loopbridge.internal.kernel.Watcher;
import java.util.ArrayDeque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.reactivestreams.Subscriber;

/** The subscription of {@code toFlux} and its kin: emits the values of futures and coroutines. */
final class MergeOutlet<T> extends ItemOutlet<T> {
  private final List<Awaitable<T>> work;
  private final boolean inOrder;
  private final WaitQueue waiting = new WaitQueue("the next result");

  // Filled by the subscribing thread before the body starts, and then the baton holder's.
  private final ArrayDeque<Operand> viewed = new ArrayDeque<>();
  // Baton holder only. An operand is watched until it has been emitted.
  private final Set<Operand> watched = new LinkedHashSet<>();
  private final ArrayDeque<Operand> line = new ArrayDeque<>();

  MergeOutlet(
      Subscriber<? super T> subscriber, Host host, List<Awaitable<T>> work, boolean inOrder) {
    super(subscriber, host, ledgerFor(null, host));
    this.work = work;
    this.inOrder = inOrder;
  }

  @Override
  void start() {
    // The subscriber is a waiter of these futures from now on, not only once the body runs.
    for (Awaitable<T> awaitable : work) {
      if (awaitable instanceof Future<T> future) {
        viewed.add(new Operand(Internals.cellOf(future)));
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
      while (line.isEmpty() || !line.element().cell.isDone()) {
        waiting.await(fiber);
      }
      Operand next = line.remove();
      emitValueOf(next.cell);
      watched.remove(next);
      next.watcher.remove();
    }
  }

  /** Starts a task whose value is discarded unless it is emitted. */
  private Cell<T> startTask(Awaitable<T> coroutine) {
    Fiber<T> task =
        new Fiber<>(fiber.ledger(), null, Internals.MODEL.carryThreadLocals(coroutine::await));
    task.discarder = Environment.discarder(Environment.of(fiber));
    task.startUnder(fiber, false);
    return task;
  }

  /** Reads the cell only once there is demand, so that a cancel leaves its value where it was. */
  private void emitValueOf(Cell<T> done) {
    if (done.isSuccess() && done.value() != null) {
      takeDemand(fiber);
      push(fiber, done.get());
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
    final Cell<T> cell;
    final Watcher watcher;

    Operand(Cell<T> cell) {
      this.cell = cell;
      this.watcher = cell.holdForView(fiber.loop, Place.ANYWHERE, this::onDone);
    }

    private void onDone() {
      if (!inOrder) {
        line.add(this);
      }
      waiting.wakeAll();
    }
  }
}
