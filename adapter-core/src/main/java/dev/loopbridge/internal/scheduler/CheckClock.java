package dev.loopbridge.internal.scheduler;

import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** The virtual time of a migration check. While it is in force, it stands in for real time. */
public abstract class CheckClock extends SimulatedClock {
  // The thread that runs a check writes it.
  private static volatile @Nullable CheckClock inForce;

  /** Gives {@code clock} to each new loop that would get real time. Null ends that. */
  public static void putInForce(@Nullable CheckClock clock) {
    inForce = clock;
  }

  static @Nullable CheckClock inForce() {
    return inForce;
  }

  /** Returns the check that a loop on {@code clock} is part of, if any. */
  public static @Nullable CheckClock of(Clock clock) {
    CheckClock check = inForce;
    return clock == check ? check : null;
  }

  /** Returns what runs all {@code toThread} calls, in an order that can be repeated. */
  public abstract Executor blockingCalls();
}
