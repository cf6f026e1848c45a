package dev.loopbridge.blockhound;

import reactor.blockhound.BlockHound;
import reactor.blockhound.integration.BlockHoundIntegration;

/** Tells BlockHound of the brief waits that waking a loop can involve. */
public final class BlockHoundAllowances implements BlockHoundIntegration {
  private static final String SCHEDULER = "dev.loopbridge.internal.scheduler.";

  @Override
  public void applyTo(BlockHound.Builder builder) {
    // None of these methods runs a user's code, so they hide none of a user's blocking calls.
    // The lock of the timer thread's queue, which Reactor allows for its own schedulers too.
    builder.allowBlockingCallsInside(SCHEDULER + "Timers", "setAlarm");
    builder.allowBlockingCallsInside(SCHEDULER + "TimerThread", "schedule");
    builder.allowBlockingCallsInside(SCHEDULER + "TimerThread", "require");
    // The lock that a pool, or the scheduler of virtual threads, takes when it adds a thread.
    builder.allowBlockingCallsInside(SCHEDULER + "LoopThread", "receiveBaton");
    builder.allowBlockingCallsInside(SCHEDULER + "Baton", "startCallbackThread");
    // A Vert.x event loop waits for a body as it would run a handler.
    builder.allowBlockingCallsInside(SCHEDULER + "Visit", "await");
    // The first use of the library reads the list of bridges, much as it reads its own classes.
    builder.allowBlockingCallsInside(SCHEDULER + "Libraries", "load");
    // The first logger makes the logging system read its configuration.
    builder.allowBlockingCallsInside(SCHEDULER + "Log", "logger");
  }
}
