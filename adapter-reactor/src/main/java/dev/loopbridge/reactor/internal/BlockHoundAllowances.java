package dev.loopbridge.reactor.internal;

import reactor.blockhound.BlockHound;
import reactor.blockhound.integration.BlockHoundIntegration;

/** Tells BlockHound of the brief waits inside the JDK that waking a loop can involve. */
public final class BlockHoundAllowances implements BlockHoundIntegration {
  private static final String KERNEL = "dev.loopbridge.internal.kernel.";

  @Override
  public void applyTo(BlockHound.Builder builder) {
    // None of these methods runs a user's code, so they hide none of a user's blocking calls.
    // The lock of the timer thread's queue, which Reactor allows for its own schedulers too.
    builder.allowBlockingCallsInside(KERNEL + "Timers", "setAlarm");
    builder.allowBlockingCallsInside(KERNEL + "Clock$Real", "schedule");
    // The lock that the scheduler of virtual threads takes when it adds a queue or a carrier.
    builder.allowBlockingCallsInside(KERNEL + "Fiber", "receiveBaton");
    builder.allowBlockingCallsInside(KERNEL + "Baton", "startCallbackThread");
    // The first logger makes the logging system read its configuration.
    builder.allowBlockingCallsInside(KERNEL + "Log", "logger");
  }
}
