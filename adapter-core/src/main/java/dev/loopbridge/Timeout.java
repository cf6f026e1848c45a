package dev.loopbridge;

import dev.loopbridge.internal.scheduler.Call;
import dev.loopbridge.internal.scheduler.Place;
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
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** {@code withTimeout} and {@code waitFor}: a timer that cancels a block, and then owns up. */
final class Timeout {
  private final TaskState<?> task;
  private final Block block;
  private final Duration limit;
  private final Call timer;

  private Timeout(TaskState<?> task, Duration limit) {
    Loop loop = task.loop;
    long deadline = loop.clock.after(limit);
    this.task = task;
    this.limit = limit;
    this.block = Block.open(task);
    this.timer = isImmediate(limit)
        ? loop.submit(Place.LOOP_THREAD, block::cancel)
        : loop.schedule(deadline, Place.LOOP_THREAD, block::cancel);
    block.setDeadline(deadline);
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
    return limit == null ? checked.call() : new Timeout(task, limit).run(checked);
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
    return state.get();
  }

  private <T extends @Nullable Object> T run(Callable<T> body) throws Exception {
    T value;
    try {
      value = body.call();
    } catch (CancelledError cancel) {
      end();
      throw Unchecked.rethrow(block.absorbsCancel() ? timeoutFrom(cancel) : foreign(cancel));
    } catch (Throwable failure) {
      end();
      throw failure;
    }
    end();
    return value;
  }

  private void end() {
    timer.cancel();
    block.close();
  }

  private TimeoutException timeoutFrom(CancelledError cancel) {
    TimeoutException timeout = exceeded(limit);
    Arrays.stream(cancel.getSuppressed()).forEach(timeout::addSuppressed);
    return timeout;
  }

  /** One CancelledError stands for an owner's cancel that came during the clean-up too. */
  private CancelledError foreign(CancelledError cancel) {
    if (block.isCancelled() && task.cancellation.isOwnersDue()) {
      Error unused = task.takeCancel();
    }
    return cancel;
  }
}
