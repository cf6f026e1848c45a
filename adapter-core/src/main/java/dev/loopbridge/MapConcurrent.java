package dev.loopbridge;

import dev.loopbridge.internal.kernel.Cell;
import dev.loopbridge.internal.kernel.Fiber;
import dev.loopbridge.internal.kernel.Place;
import dev.loopbridge.internal.kernel.Unchecked;
import dev.loopbridge.internal.kernel.WaitQueue;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code mapConcurrent}: a task group that takes the next item only when it has room for it. */
final class MapConcurrent<R extends @Nullable Object> {
  private final Fiber<?> fiber;
  private final WaitQueue caller = new WaitQueue("mapConcurrent()");

  // Baton holder only.
  private final List<@Nullable R> results = new ArrayList<>();
  private int running;
  private boolean childCancelled;

  private MapConcurrent(Fiber<?> fiber) {
    this.fiber = fiber;
  }

  static <T extends @Nullable Object, R extends @Nullable Object> List<R> run(
      Fiber<?> fiber, Iterable<T> items, int limit, AsyncFunction<? super T, ? extends R> function)
      throws Exception {
    MapConcurrent<R> map = new MapConcurrent<>(fiber);
    return TaskGroup.run(fiber, group -> {
      Iterator<T> iterator = items.iterator();
      while (iterator.hasNext() && map.isHealthy(group)) {
        T item = iterator.next();
        map.start(group, () -> function.apply(item));
        map.awaitFewerThan(limit);
      }
      map.awaitFewerThan(1);
      return Unchecked.cast(Collections.unmodifiableList(map.results));
    });
  }

  private boolean isHealthy(TaskGroup group) {
    return !childCancelled && !group.isAborting();
  }

  private void start(TaskGroup group, Coroutine<R> body) {
    int index = results.size();
    Cell<R> child = group.createTask(body).cell;
    results.add(null);
    running++;
    child.watch(fiber.loop, Place.ANYWHERE, () -> {
      running--;
      childCancelled |= child.isCancelled();
      if (child.isSuccess()) {
        results.set(index, child.value());
      }
      caller.wakeAll();
    });
  }

  private void awaitFewerThan(int limit) {
    while (running >= limit && !childCancelled) {
      caller.await(fiber);
    }
    // A group would overlook a cancelled child, but here it would leave a hole in the results.
    if (childCancelled) {
      fiber.throwIfCancelled();
      throw new CancelledError();
    }
  }
}
