package dev.loopbridge;

import static java.util.Objects.requireNonNull;

import dev.loopbridge.internal.scheduler.Clock;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A moment on a loop's monotonic clock. It means something only beside another of the same clock.
 * Arithmetic saturates at about 292 years instead of wrapping.
 */
public final class LoopTime implements Comparable<LoopTime> {
  final long nanos;

  LoopTime(long nanos) {
    this.nanos = nanos;
  }

  /** Returns the moment {@code duration} later, or earlier if that is negative. */
  public LoopTime plus(Duration duration) {
    return new LoopTime(Clock.plus(nanos, requireNonNull(duration, "duration")));
  }

  /** Returns the time from {@code earlier} to this moment, negative if that is the later one. */
  public Duration since(LoopTime earlier) {
    return Duration.ofNanos(nanos).minusNanos(requireNonNull(earlier, "earlier").nanos);
  }

  @Override
  public int compareTo(LoopTime other) {
    return Long.compare(nanos, other.nanos);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof LoopTime time && nanos == time.nanos;
  }

  @Override
  public int hashCode() {
    return Long.hashCode(nanos);
  }

  @Override
  public String toString() {
    return "LoopTime[" + Duration.ofNanos(nanos) + "]";
  }
}
