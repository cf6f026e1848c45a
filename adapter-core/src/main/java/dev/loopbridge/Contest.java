package dev.loopbridge;

import static java.util.Objects.requireNonNull;

import dev.loopbridge.internal.kernel.Cancel;
import dev.loopbridge.internal.kernel.Cell;
import dev.loopbridge.internal.kernel.Fiber;
import dev.loopbridge.internal.kernel.Signal;
import dev.loopbridge.internal.kernel.Watcher;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code zip} and {@code race}: operands that run until one of them decides, and no longer. */
final class Contest<T extends @Nullable Object> {
  private final Fiber<?> fiber;
  private final List<Operand<T>> operands;
  private final boolean valueDecides;
  private final Signal decided;

  // Baton holder only.
  private int remaining;
  private @Nullable Operand<T> decider;

  private Contest(
      String call, Collection<? extends Awaitable<? extends T>> awaitables, boolean valueDecides) {
    this.fiber = Fiber.require(call);
    for (Awaitable<?> awaitable : awaitables) {
      if (awaitable instanceof Future<?> future) {
        fiber.refuseSelf(future.cell);
      }
    }
    this.operands = Operand.startAll(Caller.of(fiber), awaitables);
    this.valueDecides = valueDecides;
    this.decided = new Signal(fiber, call);
    this.remaining = operands.size();
  }

  /** Returns the values of all operands, or throws the first failure. */
  static List<@Nullable Object> zip(Awaitable<?>... awaitables) {
    Contest<@Nullable Object> contest = new Contest<>("zip()", Arrays.asList(awaitables), false);
    contest.run().get(); // The first to fail, or else the last to succeed.
    List<@Nullable Object> values = new ArrayList<>(awaitables.length);
    contest.operands.forEach(operand -> values.add(operand.cell().get()));
    return values;
  }

  static <T extends @Nullable Object> T race(
      Collection<? extends Awaitable<? extends T>> awaitables) {
    if (requireNonNull(awaitables, "operands").isEmpty()) {
      throw new IllegalArgumentException("race() needs at least one operand.");
    }
    return new Contest<T>("race()", awaitables, true).run().get();
  }

  /** Returns the operand that decided, once all have ended. */
  private Cell<T> run() {
    List<Watcher> watchers = new ArrayList<>(operands.size());
    for (Operand<T> operand : operands) {
      boolean done = operand.cell().isDone();
      if (done) {
        onDone(operand);
      }
      watchers.add(operand.cell().hold(fiber, done ? () -> {} : () -> onDone(operand)));
    }
    Error cancel = null;
    try {
      fiber.await(decided);
      fiber.yieldIfOverdue();
    } catch (CancelledError error) {
      cancel = error;
    }
    operands.forEach(operand -> operand.cell().cancel(Cancel.BY_OWNER));
    for (Operand<T> operand : operands) {
      Error late = fiber.awaitDoneDespiteCancels(operand.cell());
      cancel = cancel == null ? late : cancel;
    }
    Cell<T> winner = cancel == null && decider != null ? decider.cell() : null;
    Throwable thrown = winner == null || winner.isSuccess() ? null : winner.error();
    operands.forEach(operand -> operand.passOver(thrown, fiber.ledger()));
    watchers.forEach(Watcher::remove);
    if (winner == null) {
      throw requireNonNull(cancel);
    }
    return winner;
  }

  private void onDone(Operand<T> operand) {
    if (decider == null && (--remaining == 0 || valueDecides || !operand.cell().isSuccess())) {
      decider = operand;
      decided.fire();
    }
  }
}
