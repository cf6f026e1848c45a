package dev.loopbridge;

import dev.loopbridge.internal.task.CurrentTask;
import dev.loopbridge.internal.task.TaskState;
import dev.loopbridge.internal.task.ThreadRole;
import java.util.ArrayDeque;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * {@code mapOrdered} and {@code mapUnordered}. A call takes up one of the places from its start
 * until its result is read, or skipped for being null.
 */
final class MapIterator<T extends @Nullable Object, R> extends ProducerIterator<R>
    implements Workers.Results<@Nullable R> {
  private final Workers<T, @Nullable R> workers;
  private final int limit;
  private final boolean ordered;
  private final Consumer<@Nullable R> finish = this::finish;

  // Baton holder only.
  /** If ordered, the calls whose results are not yet published, oldest first. */
  private final ArrayDeque<Slot> slots = new ArrayDeque<>();

  private int unpublished;
  private boolean producing;

  private MapIterator(
      String call,
      Iterable<T> items,
      int limit,
      AsyncFunction<T, @Nullable R> function,
      boolean ordered) {
    super(CurrentTask.caller(call), "a result of " + call);
    this.limit = limit;
    this.ordered = ordered;
    this.workers = new Workers<>(call, items, limit, function, this);
  }

  static <T extends @Nullable Object, R> AsyncIterator<R> start(
      Iterable<T> items, int limit, AsyncFunction<T, @Nullable R> function, boolean ordered) {
    Workers.check(items, limit, function, "function");
    String call = ordered ? "mapOrdered()" : "mapUnordered()";
    MapIterator<T, R> results = new MapIterator<>(call, items, limit, function, ordered);
    results.open();
    results.ensureStarted();
    return results;
  }

  @Override
  void produce() throws Exception {
    producing = true;
    workers.run(producer);
  }

  @Override
  public boolean hasRoom() {
    return unpublished + readyCount() < limit;
  }

  @Override
  public Consumer<@Nullable R> reserve() {
    unpublished++;
    if (!ordered) {
      return finish;
    }
    Slot slot = new Slot();
    slots.add(slot);
    return slot;
  }

  private void finish(@Nullable R result) {
    unpublished--;
    if (result != null) {
      publish(result);
    }
  }

  @Override
  protected @Nullable R poll() {
    R result = super.poll();
    workers.onRoom();
    return result;
  }

  @Override
  protected boolean endsWithBlock() {
    return true;
  }

  @Override
  protected void release() {
    super.release();
    while (!slots.isEmpty()) {
      discard(slots.remove().result);
    }
    AsyncIterator<T> source = workers.closeableSource();
    if (!producing && source != null) {
      closeUnread(source, opener);
    }
  }

  /** The producer was cancelled before it began, and so will not close the source. */
  private static void closeUnread(AsyncIterator<?> source, TaskState<?> opener) {
    try {
      ThreadRole.runOutsideCoroutine(source::close);
    } catch (Throwable failure) {
      opener.unread().report(failure);
    }
  }

  /** Keeps a result until those before it are published. */
  private final class Slot implements Consumer<@Nullable R> {
    private boolean filled;
    private @Nullable R result;

    @Override
    public void accept(@Nullable R value) {
      if (!isOpen()) {
        discard(value);
        return;
      }
      filled = true;
      result = value;
      while (!slots.isEmpty() && slots.element().filled) {
        finish(slots.remove().result);
      }
    }
  }
}
