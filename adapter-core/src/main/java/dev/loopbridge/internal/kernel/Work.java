package dev.loopbridge.internal.kernel;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A cell that something is busy producing, and that its owner waits for or cancels. */
abstract class Work<T extends @Nullable Object> extends Cell<T> {
  // All under the loop's lock.
  final Ring.Node node = new Ring.Node(this);
  /** The task whose clean-up started this. The owner's cancel spares it while that lasts. */
  @Nullable
  Fiber<?> protector;

  boolean daemon;

  Work(Ledger ledger) {
    super(ledger.loop, ledger);
  }

  /**
   * The first half of an owner's cancel: on any thread, under the loop's lock. Adds to {@code
   * claimed} the sources that the caller must cancel, and returns whether to {@link #sweep}.
   */
  abstract boolean doom(List<Source> claimed);

  /** Silences {@code source}, and adds it to {@code claimed} if the caller must cancel it. */
  static void claim(@Nullable Source source, List<Source> claimed) {
    if (source != null && source.claimCancel()) {
      claimed.add(source);
    }
  }

  /** The second half, with the baton, once all of the owner's work is doomed. */
  abstract void sweep();
}
