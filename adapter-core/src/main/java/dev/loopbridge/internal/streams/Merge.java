package dev.loopbridge.internal.streams;

import dev.loopbridge.Awaitable;
import dev.loopbridge.Future;
import dev.loopbridge.internal.kernel.Cell;
import dev.loopbridge.internal.kernel.Fiber;
import dev.loopbridge.internal.kernel.WaitQueue;
import dev.loopbridge.internal.kernel.Watcher;
import java.util.ArrayDeque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The body behind {@code toFlux} and its kin: emits the values of futures and coroutines. */
final class Merge<T> {
  private final ItemOutlet<T> out;
  private final boolean inOrder;
  private final WaitQueue waiting = new WaitQueue("the next result");

  // Baton holder only. An operand is watched until it has been emitted.
  private final Set<Operand> watched = new LinkedHashSet<>();
  private final ArrayDeque<Operand> line = new ArrayDeque<>();

  Merge(ItemOutlet<T> out, boolean inOrder) {
    this.out = out;
    this.inOrder = inOrder;
  }

  void emitAll(List<Awaitable<T>> work) {
    try {
      for (Awaitable<T> awaitable : work) {
        Operand operand = new Operand(
            awaitable instanceof Future<T> future ? Internals.cellOf(future) : start(awaitable));
        watched.add(operand);
        if (inOrder) {
          line.add(operand);
        }
      }
      while (!watched.isEmpty()) {
        while (line.isEmpty() || !line.element().cell.isDone()) {
          waiting.await(out.fiber);
        }
        Operand next = line.remove();
        emit(next.cell);
        watched.remove(next);
        next.watcher.remove();
      }
    } finally {
      watched.forEach(operand -> operand.watcher.remove());
    }
  }

  /** Starts a task whose value is discarded unless it is emitted. */
  private Cell<T> start(Awaitable<T> coroutine) {
    Fiber<?> parent = out.fiber;
    Fiber<T> task =
        new Fiber<>(parent.ledger(), null, Internals.MODEL.carryThreadLocals(coroutine::await));
    task.discarder = Environment.discarder(Environment.of(parent));
    task.startUnder(parent, false);
    return task;
  }

  /** Reads the cell only once there is demand, so that a cancel leaves its value where it was. */
  private void emit(Cell<T> done) {
    if (done.isSuccess() && done.value() != null) {
      out.takeDemand(out.fiber);
      out.push(out.fiber, done.get());
    } else {
      done.get();
    }
  }

  private final class Operand {
    final Cell<T> cell;
    final Watcher watcher;

    Operand(Cell<T> cell) {
      this.cell = cell;
      this.watcher = cell.holdForView(out.fiber.loop, this::onDone);
    }

    private void onDone() {
      if (!inOrder) {
        line.add(this);
      }
      waiting.wakeAll();
    }
  }
}
