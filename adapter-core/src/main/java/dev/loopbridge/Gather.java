package dev.loopbridge;

import dev.loopbridge.internal.kernel.Cancel;
import dev.loopbridge.internal.kernel.Cell;
import dev.loopbridge.internal.kernel.Fiber;
import dev.loopbridge.internal.kernel.Place;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The future of {@code gather} and {@code gatherSettled}, turn for turn as in asyncio. */
final class Gather<T extends @Nullable Object, R extends @Nullable Object> extends Cell<List<R>> {
  private final List<Operand<T>> operands;
  private final boolean failsFast;
  private final Function<Cell<T>, R> element;

  // Baton holder only.
  private int remaining;
  // Written before this fails.
  private boolean fromPublisher;
  // Under the loop's lock.
  private boolean cancelTaken;
  // A thread writes only itself here, to notice when its cancel comes round again.
  private @Nullable Thread canceller;

  private Gather(
      Caller caller, List<Operand<T>> operands, boolean failsFast, Function<Cell<T>, R> element) {
    super(caller.loop(), caller.ledger(), caller.fiber());
    this.operands = operands;
    this.failsFast = failsFast;
    this.element = element;
    this.remaining = operands.size();
  }

  static <T extends @Nullable Object> Future<List<T>> values(
      Collection<? extends Awaitable<? extends T>> awaitables) {
    Caller caller = Caller.of("gather()");
    return new Gather<T, T>(caller, Operand.startAll(caller, awaitables), true, Cell::value)
        .start();
  }

  static <T extends @Nullable Object> Future<List<Outcome<T>>> outcomes(
      Collection<? extends Awaitable<? extends T>> awaitables) {
    Caller caller = Caller.of("gatherSettled()");
    return new Gather<T, Outcome<T>>(
            caller, Operand.startAll(caller, awaitables), false, Future::peek)
        .start();
  }

  private Future<List<R>> start() {
    if (operands.isEmpty()) {
      complete(List.of());
    }
    for (Operand<T> operand : operands) {
      if (operand.cell().isDone()) {
        onOperandDone(operand);
      } else {
        operand.cell().watch(loop, Place.ANYWHERE, () -> onOperandDone(operand));
      }
    }
    return new Future<>(this);
  }

  private void onOperandDone(Operand<T> operand) {
    Cell<T> cell = operand.cell();
    remaining--;
    if (isDone()) {
      operand.passOver(error(), ledger());
    } else if (failsFast && !cell.isSuccess()) {
      cell.markRead();
      fromPublisher = cell.isFromPublisher();
      fail(cell.error());
    } else {
      cell.excuse(); // A settled failure is retrieved with the list, or else reported.
      if (remaining == 0 && !complete(elements())) {
        fail(new CancelledError());
      }
    }
  }

  private List<R> elements() {
    List<R> elements = new ArrayList<>(operands.size());
    operands.forEach(operand -> elements.add(element.apply(operand.cell())));
    return Collections.unmodifiableList(elements);
  }

  /** Cancels the operands. The gather itself ends only as they do. */
  @Override
  public boolean cancel(Cancel cancel) {
    if (isDone()) {
      return false;
    }
    if (canceller == Thread.currentThread() && cancel.depth() > 0) {
      fail(new IllegalStateException("This gather waits for a task that awaits the gather, so it"
          + " would never end. Leave that task out of it."));
      return false;
    }
    boolean taken = false;
    if (cancel.isTooDeep()) {
      loop.submit(Place.LOOP_THREAD, () -> cancel(cancel.afresh()));
      taken = true;
    } else {
      canceller = Thread.currentThread();
      for (Operand<T> operand : operands) {
        taken |= operand.cell().cancel(cancel.deeper());
      }
      canceller = null;
    }
    return taken && ifPending(() -> cancelTaken = true);
  }

  @Override
  protected boolean refusesValue() {
    return cancelTaken;
  }

  @Override
  public void markRead() {
    super.markRead();
    if (isSuccess()) {
      operands.forEach(operand -> operand.cell().markRead());
    }
  }

  @Override
  public void free(Fiber<?> caller) {
    super.free(caller);
    operands.forEach(operand -> operand.cell().free(caller));
  }

  @Override
  public boolean needs(Fiber<?> task) {
    boolean includes = false;
    for (Operand<T> operand : operands) {
      Cell<T> cell = operand.cell();
      if (cell == task) {
        includes = true;
      } else if (failsFast && !cell.isSuccess()) {
        return false; // That one's failure could still end the wait.
      }
    }
    return includes;
  }

  @Override
  public boolean isFromPublisher() {
    return fromPublisher;
  }

  @Override
  public String describe() {
    return "a gather of " + operands.size();
  }
}
