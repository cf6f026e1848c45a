package dev.loopbridge;

import dev.loopbridge.internal.scheduler.Action;
import dev.loopbridge.internal.scheduler.RunOn;
import dev.loopbridge.internal.scheduler.Unchecked;
import dev.loopbridge.internal.task.Block;
import dev.loopbridge.internal.task.Cancel;
import dev.loopbridge.internal.task.CurrentTask;
import dev.loopbridge.internal.task.ForgottenAwait;
import dev.loopbridge.internal.task.FutureState;
import dev.loopbridge.internal.task.Loop;
import dev.loopbridge.internal.task.TaskState;
import java.time.Duration;
import java.util.Arrays;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * {@code withTimeout} and its kin: a timer cancels a block, and the block's end makes a timeout of
 * that.
 */
final class Timeout {
  private enum Kind {
    THROWING,
    OR_NULL,
    /** Throws too. Another task may yet move its deadline, even once that has passed. */
    MOVABLE
  }

  private final TaskState<?> task;
  private final Block block;

  // Baton holder only.
  private Duration limit = Duration.ZERO;
  private @Nullable Action timer;
  private boolean ended;

  private Timeout(TaskState<?> task, @Nullable Duration limit, Kind kind) {
    this.task = task;
    long deadline = setTimer(limit); // First, as it can fail.
    this.block = Block.open(task);
    if (kind != Kind.MOVABLE) {
      block.setCertainDeadline(deadline);
    }
  }

  static boolean isImmediate(Duration duration) {
    return duration.isNegative() || duration.isZero();
  }

  static TimeoutException exceeded(Duration limit) {
    long millis = Math.max(0, TimeUnit.MILLISECONDS.convert(limit));
    return new TimeoutException("Timed out after " + millis + " ms.");
  }

  static <T extends @Nullable Object> T withTimeout(
      String call, @Nullable Duration limit, Awaitable<T> body) throws Exception {
    TaskState<?> task = CurrentTask.require(call);
    Callable<T> checked =
        body instanceof Future ? body::await : () -> ForgottenAwait.check(call, body::await);
    return limit == null
        ? checked.call()
        : run(task, limit, Kind.THROWING, timeout -> checked.call());
  }

  static <T> Optional<T> orEmpty(
      String call, @Nullable Duration limit, Awaitable<? extends @Nullable T> body)
      throws Exception {
    TaskState<?> task = CurrentTask.require(call);
    return Optional.ofNullable(Timeout.<@Nullable T>run(
        task, limit, Kind.OR_NULL, timeout -> ForgottenAwait.check(call, body::await)));
  }

  static <T extends @Nullable Object> T withDeadline(
      String call, @Nullable Duration limit, AsyncFunction<Deadline, T> body) throws Exception {
    return run(
        CurrentTask.require(call),
        limit,
        Kind.MOVABLE,
        timeout -> ForgottenAwait.check(call, () -> body.apply(new Deadline(timeout))));
  }

  static <T extends @Nullable Object> T waitFor(Awaitable<T> operand, @Nullable Duration limit)
      throws Exception {
    if (limit == null || !isImmediate(limit)) {
      return withTimeout("waitFor()", limit, operand);
    }
    TaskState<?> task = CurrentTask.require("waitFor()");
    FutureState<T> state = Caller.of(task).ensureFuture(operand).state;
    if (!state.isDone()) {
      state.cancel(Cancel.BY_BLOCK);
      task.suspension.awaitDone(state);
      if (state.endedInCancel()) {
        throw exceeded(limit);
      }
    }
    return task.suspension.read(state);
  }

  boolean reschedule(@Nullable Duration next) {
    if (!task.loop.isHeld()) {
      throw new IllegalStateException("A deadline can be moved only from the loop of its block."
          + " From elsewhere, call reschedule in loop.callSoon(...).");
    }
    boolean movable = !ended && !block.cancellation.wasMade();
    if (movable) {
      setTimer(next);
    }
    return movable;
  }

  /** Replaces the timer, and returns its deadline. */
  private long setTimer(@Nullable Duration next) {
    Action earlier = timer;
    Loop loop = task.loop;
    long deadline = next == null ? Long.MAX_VALUE : loop.clock.after(next);
    if (next != null) {
      timer = isImmediate(next)
          ? loop.submit(RunOn.LOOP_THREAD, this::expire)
          : loop.schedule(deadline, RunOn.LOOP_THREAD, this::expire);
      limit = next;
    }
    if (earlier != null) {
      earlier.cancel();
    }
    return deadline;
  }

  private void expire() {
    block.cancel();
  }

  /** If the timer ends {@code body}, throws a TimeoutException or else returns null. */
  private static <T extends @Nullable Object> T run(
      TaskState<?> task, @Nullable Duration limit, Kind kind, AsyncFunction<Timeout, T> body)
      throws Exception {
    // Must be in the method that has the try: see Headroom.
    Timeout timeout = new Timeout(task, limit, kind);
    T value;
    try {
      value = body.apply(timeout);
    } catch (CancelledError cancel) {
      timeout.end();
      if (!timeout.block.cancellation.isTheOnlyCancel()) {
        throw timeout.passOn(cancel);
      }
      if (kind != Kind.OR_NULL) {
        throw timeout.timeoutFrom(cancel);
      }
      task.reportSuppressed(cancel);
      return Unchecked.cast(null);
    } catch (Throwable failure) {
      timeout.end();
      throw failure;
    }
    timeout.end();
    return value;
  }

  private void end() {
    ended = true;
    setTimer(null);
    block.close();
  }

  private TimeoutException timeoutFrom(CancelledError cancel) {
    TimeoutException timeout = exceeded(limit);
    Arrays.stream(cancel.getSuppressed()).forEach(timeout::addSuppressed);
    return timeout;
  }

  /**
   * Returns a cancel that was not only this timer's. It also stands for an owner's that is still
   * due.
   */
  private CancelledError passOn(CancelledError cancel) {
    if (block.cancellation.wasMade() && task.cancellation.mustThrowOwnerCancel()) {
      Error unused = task.cancellation.takeIfDue();
    }
    return cancel;
  }
}
