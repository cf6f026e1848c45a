package dev.loopbridge;

import dev.loopbridge.internal.kernel.Call;
import dev.loopbridge.internal.kernel.Cell;
import dev.loopbridge.internal.kernel.Cursor;
import dev.loopbridge.internal.kernel.Fiber;
import dev.loopbridge.internal.kernel.Loop;
import dev.loopbridge.internal.kernel.Place;
import dev.loopbridge.internal.kernel.WaitQueue;
import dev.loopbridge.internal.kernel.Watcher;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** {@code asCompleted}: yields futures as they end, and neither reads nor cancels them. */
final class AsCompleted<T extends @Nullable Object> extends Cursor<Future<T>>
    implements AsyncIterator<Future<T>> {
  private final WaitQueue readers = new WaitQueue("asCompleted");

  // Baton holder only. Each operand is watched until it is yielded, and pending until it is done.
  private final Map<Future<T>, Watcher> watchers = new HashMap<>();
  private final Set<Future<T>> pending = new LinkedHashSet<>();
  private final ArrayDeque<Future<T>> done = new ArrayDeque<>();
  private @Nullable Call timer;

  AsCompleted(
      Fiber<?> opener, Collection<? extends Awaitable<T>> awaitables, @Nullable Duration limit) {
    super(opener);
    for (Operand<T> operand : Operand.<T>startAll(Caller.of(opener), awaitables)) {
      Future<T> future = operand.future();
      if (pending.add(future)) {
        watchers.put(future, future.cell.hold(opener, () -> onDone(future)));
      }
    }
    if (limit != null && !pending.isEmpty()) {
      Loop loop = opener.loop;
      timer = loop.schedule(loop.clock.after(limit), Place.ANYWHERE, () -> onDeadline(limit));
    }
    opener.open(this);
  }

  private void onDone(Future<T> future) {
    if (pending.remove(future)) {
      publish(future);
      if (pending.isEmpty() && timer != null) {
        timer.cancel();
      }
    }
  }

  private void onDeadline(Duration limit) {
    for (Future<T> late : pending) {
      stopWatching(late);
      Cell<T> timedOut = new Cell<>(opener.loop, null);
      timedOut.fail(Timeouts.exceeded(limit));
      publish(new Future<>(timedOut));
    }
    pending.clear();
  }

  private void publish(Future<T> future) {
    done.add(future);
    readers.wakeAll();
  }

  private void stopWatching(Future<T> future) {
    Watcher watcher = watchers.remove(future);
    if (watcher != null) {
      watcher.remove();
    }
  }

  @Override
  protected boolean fetch(Fiber<?> reader) {
    while (done.isEmpty() && !pending.isEmpty()) {
      readers.await(reader);
    }
    return !done.isEmpty();
  }

  @Override
  protected @Nullable Future<T> poll() {
    Future<T> future = done.poll();
    if (future != null) {
      stopWatching(future);
    }
    return future;
  }

  @Override
  protected void release() {
    if (timer != null) {
      timer.cancel();
    }
    watchers.values().forEach(Watcher::remove);
    watchers.clear();
    pending.clear();
    done.clear();
    readers.wakeAll();
  }
}
