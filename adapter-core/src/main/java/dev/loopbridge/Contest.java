package dev.loopbridge;

import static java.util.Objects.requireNonNull;

import dev.loopbridge.internal.scheduler.Arguments;
import dev.loopbridge.internal.task.Block;
import dev.loopbridge.internal.task.CurrentTask;
import dev.loopbridge.internal.task.FutureState;
import dev.loopbridge.internal.task.Signal;
import dev.loopbridge.internal.task.TaskState;
import dev.loopbridge.internal.task.Watcher;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code zip} and {@code race}: operands that run until one of them decides, and no longer. */
final class Contest<T extends @Nullable Object> {
  private final TaskState<?> task;
  private final Block block;
  private final List<Operand<T>> operands;
  private final boolean valueDecides;
  private final Signal decided;

  // Baton holder only.
  private int remaining;
  private @Nullable Operand<T> decider;
  private boolean over;

  private Contest(
      String call, Collection<? extends Awaitable<? extends T>> awaitables, boolean valueDecides) {
    this.task = CurrentTask.require(call);
    task.suspension.yieldIfLongRunning();
    for (Awaitable<?> awaitable : Arguments.copyOf(awaitables)) {
      if (awaitable instanceof Future<?> future) {
        task.suspension.refuseSelf(future.state);
      }
    }
    this.block = Block.open(task);
    this.operands = Operand.startAll(Caller.of(task), awaitables);
    this.valueDecides = valueDecides;
    this.remaining = operands.size();
    this.decided = new Signal(task, call) {
      @Override
      protected void onDone() {
        cancelTheRest(); // Also at the caller's cancel: an operand may run before the caller does.
      }
    };
  }

  /** Returns the values of all operands, or throws the first failure. */
  static List<@Nullable Object> zip(Awaitable<?>... awaitables) {
    Contest<@Nullable Object> contest = new Contest<>("zip()", Arrays.asList(awaitables), false);
    contest.run(); // The first to fail, or else the last to succeed.
    List<@Nullable Object> values = new ArrayList<>(awaitables.length);
    contest.operands.forEach(operand -> values.add(operand.state().get()));
    return values;
  }

  static <T extends @Nullable Object> T race(
      Collection<? extends Awaitable<? extends T>> awaitables) {
    if (requireNonNull(awaitables, "operands").isEmpty()) {
      throw new IllegalArgumentException("race() needs at least one operand.");
    }
    return new Contest<T>("race()", awaitables, true).run();
  }

  /** Returns or throws the outcome of the operand that decided, once all have ended. */
  private T run() {
    List<Watcher> watchers = new ArrayList<>(operands.size());
    for (Operand<T> operand : operands) {

      watchers.add(operand.state().holdUrgently(task, () -> onDone(operand)));
    }
    Error cancel = task.suspension.awaitCatchingCancel(decided);
    if (cancel != null && isWon() && !block.isCancelledByOwner()) {
      // The winner may have taken an item, so this later cancel is left for the next await.
      task.cancellation.putBack();
      cancel = null;
    }
    for (Operand<T> operand : operands) {
      task.suspension.awaitCleanUp(operand.state());
    }
    block.closeAfterCancelledTasks();
    if (cancel != null) {
      Error unused = task.takeCancel(); // One CancelledError will do for all that came meanwhile.
    }
    FutureState<T> winner = cancel == null && decider != null ? decider.state() : null;
    passOver(winner);
    watchers.forEach(Watcher::remove);
    if (winner == null) {
      throw requireNonNull(cancel);
    }
    return task.suspension.read(winner);
  }

  private boolean isWon() {
    return valueDecides && decider != null && decider.state().isSuccess();
  }

  private void onDone(Operand<T> operand) {
    if (!over && (--remaining == 0 || valueDecides || !operand.state().isSuccess())) {
      decider = operand;
      decided.fire();
    }
  }

  /** Runs before any other task does, so that a loser takes nothing. */
  private void cancelTheRest() {
    over = true;
    if (remaining > 0) {
      List<FutureState<T>> rest = new ArrayList<>(remaining);
      for (Operand<T> operand : operands) {
        if (!operand.state().isDone()) {
          rest.add(operand.state());
        }
      }
      task.loop.cancelAsOwner(rest);
    }
  }

  private void passOver(@Nullable FutureState<T> winner) {
    boolean succeeded = winner != null && winner.isSuccess();
    if (succeeded && !valueDecides) {
      return;
    }
    Leftovers leftovers = new Leftovers(task.environment());
    leftovers.keep(winner != null && succeeded ? winner.value() : null);
    Throwable thrown = winner == null || succeeded ? null : winner.error();
    operands.forEach(operand -> operand.passOver(thrown, task.unread(), leftovers));
  }
}
