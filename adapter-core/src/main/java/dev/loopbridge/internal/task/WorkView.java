package dev.loopbridge.internal.task;

import static java.util.Objects.requireNonNull;

/** One line of a task dump. */
public sealed interface WorkView {
  /**
   * A task, or work that needs no thread.
   *
   * @param depth how many live tasks it lies inside
   * @param ownership who owns it, in words
   */
  record Live(FutureState<?> work, int depth, String ownership) implements WorkView {}

  /** A failure that nobody has read, and nobody is about to. */
  record Unread(String description, Throwable error) implements WorkView {}

  /** Under the loop's lock. */
  @SuppressWarnings("GuardedBy")
  static WorkView of(Work<?> work, int depth) {
    return new Live(work, depth, work.describeOwnership());
  }

  /** Under the loop's lock. */
  static WorkView of(UnreadOutcome failure) {
    return new Unread(failure.description(), requireNonNull(failure.error()));
  }
}
