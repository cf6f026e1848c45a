package dev.loopbridge;

import dev.loopbridge.internal.scheduler.Unchecked;
import dev.loopbridge.internal.task.CurrentTask;
import dev.loopbridge.internal.task.TaskState;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code mapConcurrent} and {@code forEachConcurrent}: the forms that return at the end. */
final class MapConcurrent {
  private MapConcurrent() {}

  static <T extends @Nullable Object, R extends @Nullable Object> List<R> toList(
      Iterable<T> items, int limit, AsyncFunction<T, R> function) throws Exception {
    Workers.check(items, limit, function, "function");
    String call = "mapConcurrent()";
    TaskState<?> task = CurrentTask.require(call);
    List<@Nullable R> results = new ArrayList<>();
    Workers.Results<R> inOrder = () -> {
      int index = results.size();
      results.add(null);
      return value -> results.set(index, value);
    };
    try {
      new Workers<>(call, items, limit, function, inOrder).run(task);
    } catch (Throwable error) {
      results.forEach(new UnreturnedValues(task.environment())::discard);
      throw error;
    }
    return Unchecked.cast(Collections.unmodifiableList(results));
  }

  static <T extends @Nullable Object> void forEach(
      Iterable<T> items, int limit, AsyncConsumer<T> action) throws Exception {
    Workers.check(items, limit, action, "action");
    String call = "forEachConcurrent()";
    TaskState<?> task = CurrentTask.require(call);
    AsyncFunction<T, @Nullable Void> function = item -> {
      action.accept(item);
      return Unchecked.cast(null);
    };
    new Workers<>(call, items, limit, function, () -> nothing -> {}).run(task);
  }
}
