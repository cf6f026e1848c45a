package dev.loopbridge;

import dev.loopbridge.internal.scheduler.Action;
import dev.loopbridge.internal.scheduler.Arguments;
import dev.loopbridge.internal.scheduler.RunOn;
import dev.loopbridge.internal.task.FutureState;
import dev.loopbridge.internal.task.Loop;
import dev.loopbridge.internal.task.LoopWaitQueue;
import dev.loopbridge.internal.task.OwnedIterator;
import dev.loopbridge.internal.task.TaskState;
import dev.loopbridge.internal.task.Watcher;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** {@code asCompleted}: yields futures as they end, and neither reads nor cancels them. */
final class AsCompleted<T extends @Nullable Object> extends OwnedIterator<Future<T>>
    implements AsyncIterator<Future<T>> {

  private final LoopWaitQueue readers = new LoopWaitQueue("asCompleted");

  // Baton holder only. Each operand is watched until it is yielded, and pending until it is done.
  private final Map<Future<T>, Watcher> watchers = new HashMap<>();
  private final Set<Future<T>> pending = new LinkedHashSet<>();
  private final ArrayDeque<Future<T>> done = new ArrayDeque<>();
  private @Nullable Action timer;

  AsCompleted(
      TaskState<?> opener,
      Collection<? extends Awaitable<T>> awaitables,
      @Nullable Duration limit) {
    super(opener);
    Caller caller = Caller.of(opener);
    List<Awaitable<T>> operands = Arguments.copyOf(awaitables);
    if (limit != null && !operands.isEmpty()) {
      Loop loop = opener.loop;
      timer = loop.schedule(loop.clock.after(limit), RunOn.ANY_THREAD, () -> onDeadline(limit));
    }
    for (Future<T> future : operands.stream().map(caller::ensureFuture).toList()) {
      if (pending.add(future)) {
        watchers.put(future, future.state.hold(opener, () -> onDone(future)));
      }
    }
    open();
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
      FutureState<T> timedOut = new FutureState<>(opener.loop, null);
      timedOut.fail(Timeout.exceeded(limit));
      publish(new Future<>(timedOut));
    }
    pending.clear();
  }

  private void publish(Future<T> future) {
    done.add(future);
    readers.wakeNext();
  }

  private void stopWatching(Future<T> future) {
    Watcher watcher = watchers.remove(future);
    if (watcher != null) {
      watcher.remove();
    }
  }

  @Override
  protected boolean fetch(TaskState<?> reader) {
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
  public void pushBack(Future<T> future) {
    if (isOpen()) {
      done.addFirst(future);
      readers.wakeNext();
    }
  }

  @Override
  protected void wakeNextReader() {
    readers.wakeNext();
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
