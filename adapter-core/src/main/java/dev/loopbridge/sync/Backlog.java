package dev.loopbridge.sync;

import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The items of a queue, in the order in which they leave it. Not thread-safe. */
interface Backlog<T> {
  void add(T item);

  /** Adds {@code item} ahead of all that rank with it. */
  void addFirst(T item);

  @Nullable
  T poll();

  int size();

  /** First in, first out. */
  final class Fifo<T> implements Backlog<T> {
    private final ArrayDeque<T> items = new ArrayDeque<>();

    @Override
    public void add(T item) {
      items.add(item);
    }

    @Override
    public void addFirst(T item) {
      items.addFirst(item);
    }

    @Override
    public @Nullable T poll() {
      return items.poll();
    }

    @Override
    public int size() {
      return items.size();
    }
  }

  /** Least first, then oldest. A tree, as a heap loses items when a comparator throws. */
  final class Sorted<T> implements Backlog<T> {
    private record Entry<T>(T item, long serial) {}

    private final TreeSet<Entry<T>> entries;
    private long serial;

    Sorted(Comparator<? super T> order) {
      entries = new TreeSet<>(
          Comparator.<Entry<T>, T>comparing(Entry::item, order).thenComparingLong(Entry::serial));
    }

    @Override
    public void add(T item) {
      entries.add(new Entry<>(item, ++serial));
    }

    @Override
    public void addFirst(T item) {
      serial++;
      entries.add(new Entry<>(item, -serial));
    }

    @Override
    public @Nullable T poll() {
      Entry<T> first = entries.pollFirst();
      return first == null ? null : first.item();
    }

    @Override
    public int size() {
      return entries.size();
    }
  }
}
