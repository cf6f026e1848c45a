package dev.loopbridge;

import dev.loopbridge.internal.scheduler.Action;
import dev.loopbridge.internal.scheduler.Arguments;
import dev.loopbridge.internal.scheduler.RunOn;
import dev.loopbridge.internal.scheduler.Unchecked;
import dev.loopbridge.internal.task.FutureState;
import dev.loopbridge.internal.task.Loop;
import dev.loopbridge.internal.task.Signal;
import dev.loopbridge.internal.task.TaskState;
import dev.loopbridge.internal.task.Watcher;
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

  private WaitUntil(TaskState<?> task, ReturnWhen condition, int count) {
    this.condition = condition;
    this.over = new Signal(task, condition + " of " + count + " futures");
    this.remaining = count;
  }

  static <T extends @Nullable Object> WaitResult<T> await(
      TaskState<?> task,
      ReturnWhen condition,
      Collection<? extends Future<? extends T>> operands,
      @Nullable Duration limit) {
    Set<Future<T>> futures = Unchecked.cast(new LinkedHashSet<>(Arguments.copyOf(operands)));
    if (futures.isEmpty()) {
      throw new IllegalArgumentException("waitUntil() needs at least one future.");
    }
    WaitUntil wait = new WaitUntil(task, condition, futures.size());
    Loop loop = task.loop;
    Action timer = limit == null
        ? null
        : loop.schedule(loop.clock.after(limit), RunOn.ANY_THREAD, wait.over::fire);
    List<Watcher> watchers = new ArrayList<>();
    for (Future<T> future : futures) {
      watchers.add(future.state.hold(task, () -> wait.onDone(future.state)));
    }
    try {
      task.suspension.await(wait.over);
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

  private void onDone(FutureState<?> state) {
    boolean failed = !state.isSuccess() && !state.isCancelled();
    if (--remaining == 0
        || condition == ReturnWhen.FIRST_COMPLETED
        || (condition == ReturnWhen.FIRST_EXCEPTION && failed)) {
      over.fire();
    }
  }
}
