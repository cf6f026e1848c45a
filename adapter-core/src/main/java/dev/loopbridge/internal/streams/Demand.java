package dev.loopbridge.internal.streams;

import dev.loopbridge.internal.scheduler.Arguments;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * How far an iterator may run ahead of its reader.
 *
 * @param prefetch the most items that are requested and not yet taken
 * @param overflow for a source that cannot be slowed: the error when the buffer exceeds that
 */
public record Demand(int prefetch, @Nullable Supplier<Throwable> overflow) {
  public Demand {
    Arguments.atLeast(1, prefetch, "prefetch");
  }

  public Demand(int prefetch) {
    this(prefetch, null);
  }
}
