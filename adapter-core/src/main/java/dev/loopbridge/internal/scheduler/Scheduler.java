package dev.loopbridge.internal.scheduler;

import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** The half of an event loop that runs steps one at a time, first in, first out. */
public abstract class Scheduler {
  /** The schedulers whose baton somebody holds, or is about to receive. */
  public static final Registry<Scheduler> BUSY = new Registry<>();

  public final Clock clock;

  @SuppressWarnings("this-escape") // The baton only keeps the reference.
  final Baton baton = new Baton(this);

  final @Nullable ClassLoader classLoader = Thread.currentThread().getContextClassLoader();
  // Replaced only before the loop's first step.
  Executor threads;

  protected Scheduler(Clock clock, Executor threads) {
    this.clock = clock;
    this.threads = threads;
  }

  /** Takes what a step threw. It must not throw. */
  protected abstract void onStepFailed(Throwable error);

  /** Runs {@code steps} on the current thread, which has been started for callbacks. */
  protected abstract void runCallbacks(Runnable steps);

  /** Returns whether the current thread is in a blocking call, and so would wait for itself. */
  protected abstract boolean isInBlockingCall();

  /** Makes a new loop belong to {@code context}, unless that is null or the loop is on virtual time. */
  public final void belongTo(@Nullable VertxContext context) {
    if (context != null && clock.isReal()) {
      VertxBinding binding = new VertxBinding(context, baton);
      baton.binding = binding;
      threads = binding.inContext(threads);
    }
  }

  public final @Nullable VertxContext vertxContext() {
    return baton.binding == null ? null : baton.binding.context;
  }

  /** Returns whether the current thread holds the baton. */
  public final boolean isHeld() {
    return baton.isHeld();
  }

  /** Queues {@code step} for the next turn, from any thread. */
  public final void submit(Step step) {
    baton.submit(step);
  }

  public final Action submit(RunOn runOn, Runnable action) {
    Action call = new Action(runOn, action);
    baton.submit(call);
    return call;
  }

  /** Runs {@code action} now if the current thread may, and queues it otherwise. */
  public final void runOrSubmit(RunOn runOn, Runnable action) {
    if (baton.canRunHere(runOn)) {
      action.run();
    } else {
      submit(runOn, action);
    }
  }

  /**
   * Queues {@code action} for the first turn that starts at or after {@code deadline}.
   *
   * @throws RejectedExecutionException if no thread is left for the timers
   */
  public final Action schedule(long deadline, RunOn runOn, Runnable action) {
    clock.requireAlarms();
    return addTimer(new Action(runOn, action, this, deadline, false));
  }

  /**
   * As {@link #schedule}, for a timer of the library's own, which no user would miss. Never throws.
   */
  public final Action scheduleInternal(long deadline, Runnable check) {
    return addTimer(new Action(RunOn.CALLBACK_THREAD, check, this, deadline, true));
  }

  private Action addTimer(Action timer) {
    if (isHeld()) {
      baton.timers().add(timer);
    } else {
      submit(RunOn.ANY_THREAD, () -> baton.timers().add(timer));
    }
    return timer;
  }

  /** Runs {@code hook}, which must not throw, between this turn and the next. */
  public final void afterTurn(Runnable hook) {
    assert isHeld();
    baton.afterTurn(hook);
  }

  /** Keeps virtual time still until {@link #endBlockingCall}. */
  public final void beginBlockingCall() {
    assert isHeld();
    baton.countBlockingCalls(1);
    clock.onBusy();
  }

  /** From any thread. */
  public final void endBlockingCall() {
    submit(RunOn.ANY_THREAD, () -> {
      baton.countBlockingCalls(-1);
      clock.onIdle();
    });
  }

  /** Drops all timers for good, and opens {@code stopped} once the last step has run. */
  protected final void stop(Latch stopped) {
    assert isHeld();
    baton.stop();
    baton.add(IdleWait.opening(stopped));
  }

  /**
   * Runs {@code call}, and then blocks until the steps that it made ready on this loop have run, and
   * those that they make ready. A thread that must not block only runs the call.
   *
   * @param limitTurns whether to stop after some turns, as the steps may lead into endless work
   */
  public final void runInStep(boolean limitTurns, Runnable call) {
    if (isHeld()
        || (baton.binding != null && VertxBinding.holdsUpAnEventLoop())
        || Library.ALL.isNonBlockingThread()) {
      call.run();
    } else {
      InStep.run(baton, limitTurns, call);
    }
  }

  /** Runs {@code call}, which wakes this loop, so that not even a Vert.x context waits for it. */
  public final void runWithoutWaiting(Runnable call) {
    if (baton.binding == null) {
      call.run();
    } else {
      VertxBinding.runWithoutWaiting(call);
    }
  }

  /** For a call of {@link #runInStep}: also waits for the step that is running just now. */
  public final void followRunningStep() {
    baton.followRunningStep();
  }

  /** Returns whether {@code thread} is waiting for any loop, in step or for a Vert.x context. */
  public static boolean isWaitingInStep(Thread thread) {
    return InStep.isWaiting(thread);
  }

  /** Returns a number that changes with each step. Other threads may get a stale one. */
  public final int progress() {
    return baton.progress();
  }

  /** Returns the thread that runs just now, or null between two. Perhaps stale. */
  public final @Nullable Thread holder() {
    return baton.holder();
  }

  /** Returns the task's thread that holds the baton, or held it last. Perhaps stale. */
  public final @Nullable LoopThread holdingLoopThread() {
    return baton.holdingLoopThread();
  }

  /** Returns whether a step or a timer is waiting for the holder. Perhaps stale. */
  public final boolean hasWaitingSteps() {
    return baton.hasWaitingSteps();
  }
}
