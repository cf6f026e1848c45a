package dev.loopbridge;

import dev.loopbridge.internal.kernel.Call;
import dev.loopbridge.internal.kernel.Cell;
import dev.loopbridge.internal.kernel.Fiber;
import dev.loopbridge.internal.kernel.Loop;
import dev.loopbridge.internal.kernel.Place;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** {@code withTimeout} and {@code waitFor}: a timer that cancels the caller, and then owns up. */
final class Timeouts {
  private Timeouts() {}

  static boolean isImmediate(Duration duration) {
    return duration.isNegative() || duration.isZero();
  }

  static TimeoutException exceeded(Duration limit) {
    long millis = Math.max(0, TimeUnit.MILLISECONDS.convert(limit));
    return new TimeoutException("Timed out after " + millis + " ms.");
  }

  static <T extends @Nullable Object> T withTimeout(
      Fiber<?> fiber, Duration limit, Awaitable<T> body) throws Exception {
    Loop loop = fiber.loop;
    int cancelsBefore = fiber.cancelling();
    Call timer = isImmediate(limit)
        ? loop.submit(Place.LOOP_THREAD, fiber::cancelUntilWithdrawn)
        : loop.schedule(loop.clock.after(limit), Place.LOOP_THREAD, fiber::cancelUntilWithdrawn);
    CancelledError cancelled;
    boolean onlyOurCancel;
    try {
      return body.await();
    } catch (CancelledError error) {
      cancelled = error;
    } finally {
      boolean fired = !timer.cancel();
      onlyOurCancel = fired && fiber.uncancel() <= cancelsBefore;
    }
    // The owner's cancel may have waited for this clean-up to end.
    if (!onlyOurCancel || (fiber.isMarkDue() && fiber.takeCancel())) {
      throw cancelled;
    }
    TimeoutException timeout = exceeded(limit);
    Arrays.stream(cancelled.getSuppressed()).forEach(timeout::addSuppressed);
    throw timeout;
  }

  static <T extends @Nullable Object> T waitFor(
      Fiber<?> fiber, Awaitable<T> operand, @Nullable Duration limit) throws Exception {
    if (limit == null) {
      return operand.await();
    }
    if (!isImmediate(limit)) {
      return withTimeout(fiber, limit, operand);
    }
    Cell<T> cell = Caller.of(fiber).ensureFuture(operand).cell;
    if (!cell.isDone()) {
      cell.cancel();
      fiber.awaitDone(cell);
      if (cell.endedInCancel()) {
        throw exceeded(limit);
      }
    }
    return cell.get();
  }
}
