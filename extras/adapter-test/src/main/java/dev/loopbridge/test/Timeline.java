package dev.loopbridge.test;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.util.Comparator;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The virtual time of one run, in nanoseconds, with the work of all schedulers and the alarms of all
 * loops. Any thread may add work. Only the check's thread runs it, or moves the time.
 */
final class Timeline {
  /** What {@link #nextDue} returns if there is no work. */
  static final long NEVER = Long.MAX_VALUE;

  // The check's thread writes it.
  private static volatile @Nullable Timeline current;

  private record Work(long due, long serial, Runnable task) {}

  @GuardedBy("this")
  private final TreeSet<Work> queue =
      new TreeSet<>(Comparator.comparingLong(Work::due).thenComparingLong(Work::serial));

  @GuardedBy("this")
  private long now;

  @GuardedBy("this")
  private long serial;

  @GuardedBy("this")
  private long timersSet;

  /** Returns the timeline of the latest run, or null if no check is running. */
  static @Nullable Timeline current() {
    return current;
  }

  static void setCurrent(@Nullable Timeline timeline) {
    current = timeline;
  }

  synchronized long now() {
    return now;
  }

  /** Queues {@code task} to run after {@code delay}, and returns what calls it off. */
  synchronized Runnable schedule(Runnable task, long delay) {
    Work work = new Work(now + Math.min(Math.max(delay, 0), NEVER - now), ++serial, task);
    queue.add(work);
    if (delay > 0) {
      timersSet++;
    }
    return () -> remove(work);
  }

  private synchronized void remove(Work work) {
    queue.remove(work);
  }

  /** Returns how often work has been queued for a later time. */
  synchronized long timersSet() {
    return timersSet;
  }

  synchronized long nextDue() {
    return queue.isEmpty() ? NEVER : queue.first().due();
  }

  synchronized void moveTo(long time) {
    now = time;
  }

  /** Removes and returns the oldest work whose time has come, if there is any. */
  synchronized @Nullable Runnable takeDue() {
    if (nextDue() > now) {
      return null;
    }
    Work work = queue.first();
    queue.remove(work);
    return work.task();
  }
}
