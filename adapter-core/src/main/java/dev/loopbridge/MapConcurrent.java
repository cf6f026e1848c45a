package dev.loopbridge;

import dev.loopbridge.internal.scheduler.Place;
import dev.loopbridge.internal.scheduler.Unchecked;
import dev.loopbridge.internal.task.ForgottenAwait;
import dev.loopbridge.internal.task.FutureState;
import dev.loopbridge.internal.task.TaskState;
import dev.loopbridge.internal.task.WaitQueue;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code mapConcurrent}: a task group that takes the next item only when it has room for it. */
final class MapConcurrent<R extends @Nullable Object> {
  private final TaskState<?> task;
  private final WaitQueue caller = new WaitQueue("mapConcurrent()");

  // Baton holder only.
  private final List<@Nullable R> results = new ArrayList<>();
  private int running;
  private boolean childCancelled;

  private MapConcurrent(TaskState<?> task) {
    this.task = task;
  }

  static <T extends @Nullable Object, R extends @Nullable Object> List<R> run(
      TaskState<?> task,
      Iterable<T> items,
      int limit,
      AsyncFunction<? super T, ? extends R> function)
      throws Exception {
    MapConcurrent<R> map = new MapConcurrent<>(task);
    try {
      TaskGroup.run(task, group -> {
        Iterator<T> iterator = items.iterator();
        while (iterator.hasNext() && map.isHealthy(group)) {
          T item = iterator.next();
          map.start(group, () -> function.apply(item));
          map.awaitFewerThan(limit);
        }
        map.awaitFewerThan(1);
        return Unchecked.cast(null);
      });
    } catch (Throwable error) {
      map.results.forEach(new Leftovers(task.environment())::discard);
      throw error;
    }
    return Unchecked.cast(Collections.unmodifiableList(map.results));
  }

  private boolean isHealthy(TaskGroup group) {
    return !childCancelled && !group.isAborting();
  }

  private void start(TaskGroup group, Coroutine<R> body) {
    int index = results.size();
    Coroutine.OfVoid keep =
        () -> results.set(index, ForgottenAwait.check("mapConcurrent()", body::await));
    FutureState<?> child = group.createTask(keep).state;
    results.add(null);
    running++;
    child.watch(task.loop, Place.ANYWHERE, () -> {
      running--;
      childCancelled |= child.isCancelled();
      caller.wakeAll();
    });
  }

  private void awaitFewerThan(int limit) {
    while (running >= limit && !childCancelled) {
      caller.await(task);
    }
    // A group would overlook a cancelled child, but here it would leave a hole in the results.
    if (childCancelled) {
      task.throwIfCancelled();
      throw new CancelledError();
    }
  }
}
