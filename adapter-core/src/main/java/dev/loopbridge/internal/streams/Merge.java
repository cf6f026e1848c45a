package dev.loopbridge.internal.streams;

import dev.loopbridge.Awaitable;
import dev.loopbridge.Future;
import dev.loopbridge.internal.kernel.Cell;
import dev.loopbridge.internal.kernel.Fiber;
import dev.loopbridge.internal.kernel.Place;
import dev.loopbridge.internal.kernel.WaitQueue;
import dev.loopbridge.internal.kernel.Watcher;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;

/** The body behind {@code toFlux} and its kin: emits the values of futures and coroutines. */
final class Merge {
  private Merge() {}

  static <T> void emitAll(List<Awaitable<T>> operands, boolean inOrder, ItemOutlet<T> out) {
    Fiber<?> self = out.fiber;
    WaitQueue waiting = new WaitQueue("the next result");
    ArrayDeque<Cell<T>> line = new ArrayDeque<>();
    List<Watcher> watchers = new ArrayList<>(operands.size());
    try {
      for (Awaitable<T> operand : operands) {
        Cell<T> cell =
            operand instanceof Future<T> future ? Internals.cellOf(future) : start(operand, self);
        if (inOrder) {
          line.add(cell);
        }
        watchers.add(cell.watch(self.loop, Place.ANYWHERE, () -> {
          if (!inOrder) {
            line.add(cell);
          }
          waiting.wakeAll();
        }));
      }
      for (int left = operands.size(); left > 0; left--) {
        while (line.isEmpty() || !line.element().isDone()) {
          waiting.await(self);
        }
        emit(line.remove(), out);
      }
    } finally {
      watchers.forEach(Watcher::remove);
    }
  }

  /** Starts a task whose value is discarded unless it is emitted. */
  private static <T> Cell<T> start(Awaitable<T> coroutine, Fiber<?> parent) {
    Fiber<T> task =
        new Fiber<>(parent.ledger(), null, Internals.MODEL.carryThreadLocals(coroutine::await));
    task.discarder = Environment.discarder(Environment.of(parent));
    task.startUnder(parent, false);
    return task;
  }

  /** Reads the cell only once there is demand, so that a cancel leaves its value where it was. */
  private static <T> void emit(Cell<T> done, ItemOutlet<T> out) {
    if (done.isSuccess() && done.value() != null) {
      out.takeDemand(out.fiber);
      out.push(out.fiber, done.get());
    } else {
      done.get();
    }
  }
}
