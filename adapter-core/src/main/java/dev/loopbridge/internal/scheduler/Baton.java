package dev.loopbridge.internal.scheduler;

import org.jspecify.annotations.Nullable;

/**
 * The right to run on a loop, and the queue for it. There is no dispatcher. A holder that is
 * finished works through the queue itself, until it hands the baton to another thread, finds that
 * its own turn has come again, or finds nothing to do and lets go.
 *
 * <p>A <i>guest</i> is a foreign thread that has woken an idle loop. It holds the baton for a
 * bounded amount of bookkeeping, and never runs user code.
 */
final class Baton implements Runnable {
  // Read early: loading a class during a hand-off can overflow the stack.
  private static final boolean CAN_SPIN = SpinPolicy.POSSIBLE;
  private static final int MAX_GUEST_STEPS = 64;
  // One loop's bookkeeping can wake the next loop, and so on down a chain of any length.
  private static final int MAX_GUEST_DEPTH = 8;
  private static final ThreadLocal<int[]> GUEST_DEPTH = ThreadLocal.withInitial(() -> new int[1]);

  final Scheduler scheduler;
  private final Inbox inbox = new Inbox();

  // Written before the loop's first step.
  @Nullable
  VertxBinding binding;

  // Not volatile: a thread only needs to know whether it is the holder, and it writes that itself.
  private @Nullable Thread holder;

  // The rest is for the baton holder only. Diagnostics read some of it, and accept stale values.
  private @Nullable LoopThread holdingLoopThread;
  private RunOn holderCanRun = RunOn.ANY_THREAD;
  private @Nullable Step head;
  private @Nullable Step tail;
  private @Nullable Step lastOfTurn;
  private @Nullable Runnable afterTurn;
  private @Nullable Timers timers;
  private @Nullable SpinPolicy spinPolicy;
  private @Nullable IdleWait idleWaits;
  /** The call that waits for the running step, if any. */
  private @Nullable CausedWork caused;

  /** Whether a new step has inherited the running step's count in {@link #caused}. Saves two atomics. */
  private boolean countIsPassedOn;

  private boolean stopped;
  private int blockingCalls;
  private int steps;
  private int turns;
  private int busyTicket;
  private int stepsWhenWoken;
  /** Null until the loop has run two steps without a break. Most wake-ups are for one. */
  private @Nullable TimeSlice timeSlice;

  Baton(Scheduler scheduler) {
    this.scheduler = scheduler;
  }

  boolean isHeld() {
    return holder == Thread.currentThread();
  }

  /** Returns whether the current thread holds the baton, and is a thread that {@code runOn} allows. */
  boolean canRunHere(RunOn runOn) {
    return isHeld() && runOn.compareTo(holderCanRun) <= 0;
  }

  boolean isIdle() {
    return inbox.isIdle();
  }

  /** Queues {@code step}, from any thread. */
  void submit(Step step) {
    if (isHeld()) {
      admitPosted(); // Keeps steps that other threads posted earlier ahead of this one.
      if (caused != null && caused.isWaitedFor()) {
        keepOwnCount();
        countIsPassedOn = true;
        step.cause = caused;
      }
      append(step);
      return;
    }
    step.cause = CausedWork.ofStepPostedTo(this);
    if (isTakenByVertx(step) || postOrTake(step)) {
      return;
    }
    if (scheduler.clock instanceof SimulatedClock && !scheduler.isInBlockingCall()) {
      InStep.wakeOnSimulatedTime(this, () -> wake(step));
    } else {
      wake(step);
    }
  }

  /** As {@link #submit} from another thread, but never waits for a test's clock. */
  void post(Step step) {
    if (!isTakenByVertx(step) && !postOrTake(step)) {
      wake(step);
    }
  }

  private boolean isTakenByVertx(Step step) {
    return binding != null && binding.deliver(step);
  }

  /** Returns false if the loop was idle. The caller then has the baton, and must {@link #wake} it. */
  boolean postOrTake(Step step) {
    return inbox.postOrTakeBaton(step);
  }

  /** Has the call that this thread is making wait for the running step too. */
  void followRunningStep() {
    CausedWork call = isHeld() ? null : CausedWork.ofStepPostedTo(this);
    if (call != null) {
      post(call);
    }
  }

  void beforeUsersYield(LoopThread task) {
    admitPosted();
    if (caused != null && !caused.followsYieldOf(task)) {
      endStep();
    }
  }

  void beforeOwnYield() {
    if (caused != null) {
      caused.allowAnotherTurn();
    }
  }

  void wake(Step step) {
    leaveIdle();
    append(step);
    take(null, RunOn.ANY_THREAD);
    pass(null);
  }

  /** Takes the baton of a loop that no other thread knows of yet. */
  void takeFirst(LoopThread next) {
    inbox.takeBaton();
    leaveIdle();
    take(next, RunOn.LOOP_THREAD);
  }

  private void leaveIdle() {
    busyTicket = Scheduler.BUSY.join(scheduler);
    scheduler.clock.onBusy();
    stepsWhenWoken = steps;
    timeSlice = null;
  }

  /** Records that the baton has reached the current thread. */
  void take(@Nullable LoopThread next, RunOn runOn) {
    holder = Thread.currentThread();
    holdingLoopThread = next;
    holderCanRun = runOn;
  }

  /** Gives the baton up and returns false, unless the next turn is that of {@code self}. */
  boolean pass(@Nullable LoopThread self) {
    RunOn runOn = holderCanRun;
    boolean guest = runOn == RunOn.ANY_THREAD;
    for (int ran = 0; ; ran++) {
      endStep();
      Step step = peek();
      if (step == null) {
        return false;
      }
      LoopThread next = step.nextHolder();
      if (next == null && (!canRunHere(step.runOn()) || (guest && hasOverstayed(ran)))) {
        if (startCallbackThread()) {
          return false;
        }
        take(self, runOn); // No thread is left, and the wrong thread is better than none.
      }
      remove(step);
      beginStep(step);
      if (!guest && scheduler.threads == ThreadKind.VIRTUAL && steps - stepsWhenWoken > 1) {
        shareCarrier();
      }
      if (next == null) {
        if (self != null) {
          self.afterOwnTurn();
        }
        runStep(step, guest);
      } else if (next == self) {
        return true;
      } else {
        Thread standby = steps > SpinPolicy.STEPS_BEFORE ? chooseStandby(self, next) : null;
        holder = null;
        Throwable refusal = next.receiveBaton(standby);
        if (refusal == null) {
          return false;
        }
        take(self, runOn);
        submit(new Action(RunOn.CALLBACK_THREAD, () -> next.failToStart(refusal)));
      }
    }
  }

  private void beginStep(Step step) {
    steps++;
    if (step.cause != null) {
      caused = step.cause;
      step.cause = null;
      caused.onStepStart(turns);
    }
  }

  private void endStep() {
    CausedWork ended = caused;
    if (ended != null) {
      caused = null;
      if (!countIsPassedOn) {
        ended.onStepEnd();
      }
      countIsPassedOn = false;
    }
  }

  private void keepOwnCount() {
    if (caused != null && countIsPassedOn) {
      caused.countStep();
      countIsPassedOn = false;
    }
  }

  /**
   * Has the thread after {@code next} spin for its turn, if that pays. Returns it if it needs
   * waking.
   */
  private @Nullable Thread chooseStandby(@Nullable LoopThread self, LoopThread next) {
    LoopThread following = head == null ? self : head.nextHolder();
    if (!CAN_SPIN
        || following == null
        || following.thread() == null
        || next.thread() == null
        || !spinPolicy().isWorthSpinning()) {
      return null;
    }
    following.standBy();
    return following == self ? null : following.thread();
  }

  private static boolean hasOverstayed(int stepsAsGuest) {
    return stepsAsGuest == MAX_GUEST_STEPS || GUEST_DEPTH.get()[0] >= MAX_GUEST_DEPTH;
  }

  private void runStep(Step step, boolean guest) {
    int[] depth = guest ? GUEST_DEPTH.get() : null;
    if (depth != null) {
      depth[0]++;
    }
    try {
      step.run();
    } catch (Throwable error) {
      scheduler.onStepFailed(error);
    } finally {
      if (depth != null) {
        depth[0]--;
      }
    }
    if (holderCanRun == RunOn.CALLBACK_THREAD) {
      Thread.interrupted(); // One callback's interrupt is not the next one's.
    }
  }

  private boolean startCallbackThread() {
    holder = null;
    try {
      scheduler.threads.execute(this);
      return true;
    } catch (Throwable cannotStart) {
      return false;
    }
  }

  /** The body of a thread for callbacks. Not a lambda, as linking one can overflow the stack. */
  @Override
  public void run() {
    Thread.currentThread().setContextClassLoader(scheduler.classLoader);
    take(null, RunOn.CALLBACK_THREAD);
    scheduler.runCallbacks(() -> pass(null));
  }

  /** Returns the next step, starting a turn if need be, or null after letting go of the baton. */
  private @Nullable Step peek() {
    while (lastOfTurn == null) {
      Runnable hook = afterTurn;
      if (hook != null) {
        afterTurn = null;
        hook.run();
      }
      admitPosted();
      endStep(); // A call that came to follow the running step has found none.
      turns++;
      if (timers != null) {
        timers.releaseDue();
      }
      if (tail != null && binding != null && binding.mustPause()) {
        if (letGo(null, true)) {
          return null;
        }
        continue;
      }
      lastOfTurn = tail;
      if (tail != null) {
        idleWaits = idleWaits == null ? null : idleWaits.afterTurn();
      } else if ((timers == null || !timers.jump()) && release()) {
        return null;
      }
    }
    return head;
  }

  /** Lets go of the baton, unless more work has turned up. */
  private boolean release() {
    if (timers != null) {
      timers.setAlarm();
      if (head != null) {
        return false; // A test's scheduler has rung at once, or the alarm needs a new thread.
      }
    }
    IdleWait waits = idleWaits;
    IdleWait over = null;
    idleWaits = null;
    while (waits != null) {
      IdleWait wait = waits;
      waits = wait.following;
      if (wait.outlastsBlockingCalls && blockingCalls > 0 && !stopped) {
        add(wait);
      } else {
        wait.following = over;
        over = wait;
      }
    }
    return letGo(over, false);
  }

  /** Ends the waits in the list {@code ended}, unless a step has been posted meanwhile. */
  private boolean letGo(@Nullable IdleWait ended, boolean paused) {
    Runnable forVertx = binding == null ? null : binding.afterRelease(paused);
    int ticket = busyTicket;
    LoopThread self = holdingLoopThread;
    holder = null;
    holdingLoopThread = null;
    if (!inbox.tryRelease()) {
      take(self, holderCanRun);
      for (IdleWait wait = ended; wait != null; ) {
        IdleWait following = wait.following;
        add(wait);
        wait = following;
      }
      return false;
    }
    Scheduler.BUSY.leave(scheduler, ticket);
    IdleWait.endAll(ended);
    scheduler.clock.onIdle();
    if (forVertx != null) {
      forVertx.run();
    }
    return true;
  }

  private void admitPosted() {
    Step step = inbox.drain();
    if (step != null && spinPolicy != null) {
      spinPolicy.onPost();
    }
    while (step != null) {
      Step newer = step.next;
      if (step instanceof IdleWait wait) {
        add(wait);
      } else if (step instanceof CausedWork follower) {
        keepOwnCount();
        follower.join(caused);
        caused = follower;
      } else {
        append(step);
      }
      step = newer;
    }
  }

  void append(Step step) {
    step.next = null;
    if (tail == null) {
      head = step;
    } else {
      tail.next = step;
    }
    tail = step;
  }

  private void remove(Step first) {
    head = first.next;
    first.next = null;
    if (head == null) {
      tail = null;
    }
    if (first == lastOfTurn) {
      lastOfTurn = null;
    }
  }

  private void shareCarrier() {
    if (timeSlice == null) {
      timeSlice = new TimeSlice(steps);
    } else if (timeSlice.isUsedUp(steps)) {
      holder = null; // To diagnostics, this thread now waits for a carrier as a new holder would.
      timeSlice.pause();
      holder = Thread.currentThread();
    }
  }

  Timers timers() {
    if (timers == null) {
      timers = new Timers(scheduler);
    }
    return timers;
  }

  SpinPolicy spinPolicy() {
    if (spinPolicy == null) {
      spinPolicy = new SpinPolicy();
    }
    return spinPolicy;
  }

  void afterTurn(Runnable hook) {
    afterTurn = hook;
  }

  void add(IdleWait wait) {
    wait.next = null;
    wait.following = idleWaits;
    idleWaits = wait;
  }

  void countBlockingCalls(int change) {
    blockingCalls += change;
  }

  void stop() {
    stopped = true;
    if (timers != null) {
      timers.clear();
    }
  }

  boolean isStopped() {
    return stopped;
  }

  /** For the holder, inside a long step: shows those who wait for the loop that it is not stuck. */
  void countProgress() {
    steps++;
  }

  int progress() {
    return steps;
  }

  @Nullable
  Thread holder() {
    return holder;
  }

  @Nullable
  LoopThread holdingLoopThread() {
    return holdingLoopThread;
  }

  boolean hasWaitingSteps() {
    Timers seen = timers;
    return head != null || inbox.hasSteps() || (seen != null && seen.isOverdue());
  }
}
