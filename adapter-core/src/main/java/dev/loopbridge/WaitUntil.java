package dev.loopbridge;

import dev.loopbridge.internal.kernel.Arguments;
import dev.loopbridge.internal.kernel.Call;
import dev.loopbridge.internal.kernel.Cell;
import dev.loopbridge.internal.kernel.Fiber;
import dev.loopbridge.internal.kernel.Loop;
import dev.loopbridge.internal.kernel.Place;
import dev.loopbridge.internal.kernel.Signal;
import dev.loopbridge.internal.kernel.Unchecked;
import dev.loopbridge.internal.kernel.Watcher;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** {@code waitUntil}: watches futures, and neither reads nor cancels them. */
final class WaitUntil {
  private final ReturnWhen condition;
  private final Signal over;
  // Baton holder only.
  private int remaining;

  private WaitUntil(Fiber<?> fiber, ReturnWhen condition, int count) {
    this.condition = condition;
    this.over = new Signal(fiber, condition + " of " + count + " futures");
    this.remaining = count;
  }

  static <T extends @Nullable Object> WaitResult<T> await(
      Fiber<?> fiber,
      ReturnWhen condition,
      Collection<? extends Future<? extends T>> operands,
      @Nullable Duration limit) {
    Set<Future<T>> futures = Unchecked.cast(new LinkedHashSet<>(Arguments.copyOf(operands)));
    if (futures.isEmpty()) {
      throw new IllegalArgumentException("waitUntil() needs at least one future.");
    }
    WaitUntil wait = new WaitUntil(fiber, condition, futures.size());
    Loop loop = fiber.loop;
    Call timer = limit == null
        ? null
        : loop.schedule(loop.clock.after(limit), Place.ANYWHERE, wait.over::fire);
    List<Watcher> watchers = new ArrayList<>();
    for (Future<T> future : futures) {
      watchers.add(future.cell.hold(fiber, () -> wait.onDone(future.cell)));
    }
    try {
      fiber.await(wait.over);
    } finally {
      if (timer != null) {
        timer.cancel();
      }
      watchers.forEach(Watcher::remove);
    }
    List<Future<T>> done = new ArrayList<>();
    List<Future<T>> pending = new ArrayList<>();
    futures.forEach(future -> (future.isDone() ? done : pending).add(future));
    return new WaitResult<>(List.copyOf(done), List.copyOf(pending));
  }

  private void onDone(Cell<?> cell) {
    boolean failed = !cell.isSuccess() && !cell.isCancelled();
    if (--remaining == 0
        || condition == ReturnWhen.FIRST_COMPLETED
        || (condition == ReturnWhen.FIRST_EXCEPTION && failed)) {
      over.fire();
    }
  }
}
