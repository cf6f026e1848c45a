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
final class ZipOrRace<T extends @Nullable Object> {
  private final TaskState<?> task;
  private final Block block;
  private final List<Operand<T>> operands;
  private final boolean isRace;
  private final Signal decided;

  // Baton holder only.
  private int remaining;
  private @Nullable Operand<T> decider;
  private boolean over;

  private ZipOrRace(
      TaskState<?> task,
      String call,
      Collection<? extends Awaitable<? extends T>> awaitables,
      boolean isRace) {
    this.task = task;
    this.block = Block.open(task);
    this.operands = Operand.startAll(Caller.of(task), awaitables);
    this.isRace = isRace;
    this.remaining = operands.size();
    this.decided = new Signal(task, call) {
      @Override
      protected void onDone() {
        // Also when the caller is cancelled, as an operand may run before the caller does.
        cancelTheRest();
      }
    };
  }

  /** Can yield, and throw a cancel, before it starts any operand. */
  private static <T extends @Nullable Object> ZipOrRace<T> start(
      String call, Collection<? extends Awaitable<? extends T>> awaitables, boolean isRace) {
    TaskState<?> task = CurrentTask.require(call);
    task.suspension.yieldIfLongRunning();
    for (Awaitable<?> awaitable : Arguments.copyOf(awaitables)) {
      if (awaitable instanceof Future<?> future) {
        task.suspension.refuseSelf(future.state);
      }
    }
    return new ZipOrRace<>(task, call, awaitables, isRace);
  }

  /** Returns the values of all operands, or throws the first failure. */
  static List<@Nullable Object> zip(Awaitable<?>... awaitables) {
    ZipOrRace<@Nullable Object> zip = start("zip()", Arrays.asList(awaitables), false);
    zip.run(); // Throws the first failure.
    List<@Nullable Object> values = new ArrayList<>(awaitables.length);
    zip.operands.forEach(operand -> values.add(operand.state().get()));
    return values;
  }

  static <T extends @Nullable Object> T race(
      Collection<? extends Awaitable<? extends T>> awaitables) {
    if (requireNonNull(awaitables, "operands").isEmpty()) {
      throw new IllegalArgumentException("race() needs at least one operand.");
    }
    return ZipOrRace.<T>start("race()", awaitables, true).run();
  }

  /** Returns or throws the outcome of the operand that decided, once all have ended. */
  private T run() {
    List<Watcher> watchers = new ArrayList<>(operands.size());
    for (Operand<T> operand : operands) {
      watchers.add(operand.state().holdUrgently(task, () -> onDone(operand)));
    }
    Error cancel = task.suspension.awaitCatchingCancel(decided);
    if (cancel != null && isWon() && !block.cancellation.isOverruledByOwner()) {
      // The winner may have taken an item, which a throw would lose. So race returns it, and the
      // next await throws. An owner's cancel cannot be put off like that.
      task.cancellation.leaveForNextAwait();
      cancel = null;
    }
    for (Operand<T> operand : operands) {
      task.suspension.awaitCleanUp(operand.state());
    }
    block.closeAfterCancelledTasks();
    if (cancel != null) {
      // The cancel that is thrown below stands for any that came during the clean-up too.
      Error unused = task.cancellation.takeIfDue();
    }
    FutureState<T> winner = cancel == null && decider != null ? decider.state() : null;
    settleTheLosers(winner);
    watchers.forEach(Watcher::remove);
    if (winner == null) {
      throw requireNonNull(cancel);
    }
    return task.suspension.read(winner);
  }

  private boolean isWon() {
    return isRace && decider != null && decider.state().isSuccess();
  }

  private void onDone(Operand<T> operand) {
    if (!over && (--remaining == 0 || isRace || !operand.state().isSuccess())) {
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

  private void settleTheLosers(@Nullable FutureState<T> winner) {
    boolean succeeded = winner != null && winner.isSuccess();
    if (succeeded && !isRace) {
      return;
    }
    UnreturnedValues leftovers = new UnreturnedValues(task.environment());
    leftovers.keep(winner != null && succeeded ? winner.value() : null);
    Throwable thrown = winner == null || succeeded ? null : winner.error();
    operands.forEach(operand -> operand.settleUnreturned(thrown, task.unread(), leftovers));
  }
}
