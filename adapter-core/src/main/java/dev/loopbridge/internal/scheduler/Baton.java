package dev.loopbridge.internal.scheduler;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The right to run on a loop, and the queue for it. There is no dispatcher: a holder that is
 * finished works through the queue itself until it can hand the baton to another thread, finds its
 * own turn has come again, or lets go.
 *
 * <p>A thread that wakes an idle loop holds the baton as a guest, for bookkeeping only.
 */
final class Baton implements Runnable {
  // Read here so that Rally is not first loaded in a hand-off: see Headroom.
  private static final boolean CAN_RALLY = Rally.POSSIBLE;
  private static final int GUEST_STEPS = 64;
  // One loop's bookkeeping can wake the next, and so on down a chain of any length.
  private static final int GUEST_DEPTH = 8;
  private static final ThreadLocal<int[]> DEPTH = ThreadLocal.withInitial(() -> new int[1]);
  // While steps are this quick, only every so many of them read the clock.
  private static final int QUICK_STEPS = 16;
  private static final long QUICK = TimeUnit.MICROSECONDS.toNanos(200);
  private static final long TIME_SLICE = TimeUnit.MILLISECONDS.toNanos(2);
  // A pause that is over before the carrier has looked for other work gives it straight back.
  private static final int SLICES_PER_PAUSE = 200;
  private static final long LONGEST_PAUSE = TimeUnit.MICROSECONDS.toNanos(200);

  final Scheduler scheduler;
  private final Inbox inbox = new Inbox();

  // A thread writes itself here, and erases itself before the baton moves on. So without any
  // ordering, a thread sees itself here exactly while it is the holder.
  private @Nullable Thread holder;

  // The rest: baton holder only. Diagnostics peek, and can do with stale values.
  private @Nullable Seat holdersSeat;
  private Place holdersPlace = Place.ANYWHERE;
  private @Nullable Step head;
  private @Nullable Step tail;
  private @Nullable Step lastOfTurn;
  private @Nullable Runnable afterTurn;
  private @Nullable Timers timers;
  private @Nullable Rally rally;
  private @Nullable IdleWait idleWaits;
  /** The call that waits for the running step, if any. */
  private @Nullable Cause cause;

  /** Whether a queued step has taken over the running one's count there, which saves two atomics. */
  private boolean countIsPassedOn;

  private boolean stopped;
  private int blockingCalls;
  private int steps;
  private int turns;
  private int busyTicket;
  // Zero until the clock is first read after the loop was idle.
  private long sliceStart;
  private long lastClockRead;
  private int stepsUntilClockRead;

  Baton(Scheduler scheduler) {
    this.scheduler = scheduler;
  }

  boolean isHeld() {
    return holder == Thread.currentThread();
  }

  /** Returns whether the current thread holds the baton and may run a step of that place. */
  boolean isHeldAt(Place place) {
    return isHeld() && place.compareTo(holdersPlace) <= 0;
  }

  boolean isIdle() {
    return inbox.isIdle();
  }

  /** Queues {@code step}, from any thread. */
  void submit(Step step) {
    if (isHeld()) {
      admitPosted(); // What was posted earlier stays earlier.
      if (cause != null && cause.isWaitedFor()) {
        keepOwnCount();
        countIsPassedOn = true;
        step.cause = cause;
      }
      append(step);
      return;
    }
    step.cause = Cause.ofStepPostedTo(this);
    if (inbox.postOrTakeBaton(step)) {
      return;
    }
    if (scheduler.clock instanceof SimulatedClock && !scheduler.isInBlockingCall()) {
      InStep.wakeOnSimulatedTime(this, () -> wake(step));
    } else {
      wake(step);
    }
  }

  /** As {@link #submit} from another thread, but never waits. */
  void post(Step step) {
    if (!inbox.postOrTakeBaton(step)) {
      wake(step);
    }
  }

  /** Has the call that this thread is making wait for the running step too. */
  void followRunningStep() {
    Cause call = isHeld() ? null : Cause.ofStepPostedTo(this);
    if (call != null) {
      post(call);
    }
  }

  void beforeUsersYield(Seat task) {
    admitPosted();
    if (cause != null && !cause.followsYieldOf(task)) {
      endStep();
    }
  }

  void beforeOwnYield() {
    if (cause != null) {
      cause.allowAnotherTurn();
    }
  }

  private void wake(Step step) {
    leaveIdle();
    append(step);
    take(null, Place.ANYWHERE);
    pass(null);
  }

  /** Takes the baton of a loop that no other thread knows of yet. */
  void takeFirst(Seat seat) {
    inbox.takeBaton();
    leaveIdle();
    take(seat, Place.LOOP_THREAD);
  }

  private void leaveIdle() {
    busyTicket = Scheduler.BUSY.join(scheduler);
    scheduler.clock.onBusy();
    sliceStart = 0;
    stepsUntilClockRead = 2; // Most wake-ups are for one step.
  }

  /** Records that the baton has reached the current thread. */
  void take(@Nullable Seat seat, Place place) {
    holder = Thread.currentThread();
    holdersSeat = seat;
    holdersPlace = place;
  }

  /** Gives the baton up, and returns false, unless the next seat to have it is {@code self}. */
  boolean pass(@Nullable Seat self) {
    Place place = holdersPlace;
    boolean guest = place == Place.ANYWHERE;
    for (int ran = 0; ; ran++) {
      endStep();
      Step step = peek();
      if (step == null) {
        return false;
      }
      Seat seat = step.seat();
      if (seat == null && (!isHeldAt(step.place()) || (guest && hasOverstayed(ran)))) {
        if (startCallbackThread()) {
          return false;
        }
        take(self, place); // Better on the wrong thread than never.
      }
      remove(step);
      beginStep(step);
      if (!guest && --stepsUntilClockRead <= 0) {
        shareCarrier();
      }
      if (seat == null) {
        runStep(step, guest);
      } else if (seat == self) {
        return true;
      } else {
        Thread standby = steps > Rally.STEPS_BEFORE ? chooseStandby(self, seat) : null;
        holder = null;
        Throwable refusal = seat.receiveBaton(standby);
        if (refusal == null) {
          return false;
        }
        take(self, place);
        submit(new Call(Place.CALLBACK_THREAD, () -> seat.failToStart(refusal)));
      }
    }
  }

  private void beginStep(Step step) {
    steps++;
    if (step.cause != null) {
      cause = step.cause;
      step.cause = null;
      cause.onStepStart(turns);
    }
  }

  private void endStep() {
    Cause ended = cause;
    if (ended != null) {
      cause = null;
      if (!countIsPassedOn) {
        ended.onStepEnd();
      }
      countIsPassedOn = false;
    }
  }

  private void keepOwnCount() {
    if (cause != null && countIsPassedOn) {
      cause.countStep();
      countIsPassedOn = false;
    }
  }

  /** Has the seat after {@code next} wait awake, if that pays. Returns its thread, if it is parked. */
  private @Nullable Thread chooseStandby(@Nullable Seat self, Seat next) {
    Seat following = head == null ? self : head.seat();
    if (!CAN_RALLY
        || following == null
        || following.thread() == null
        || next.thread() == null
        || !rally().isWorthSpinning()) {
      return null;
    }
    following.standBy();
    return following == self ? null : following.thread();
  }

  private static boolean hasOverstayed(int stepsAsGuest) {
    return stepsAsGuest == GUEST_STEPS || DEPTH.get()[0] >= GUEST_DEPTH;
  }

  private void runStep(Step step, boolean guest) {
    int[] depth = guest ? DEPTH.get() : null;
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
    if (holdersPlace == Place.CALLBACK_THREAD) {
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

  /** The body of a thread for callbacks. Not a lambda, so that starting one links nothing. */
  @Override
  public void run() {
    Thread.currentThread().setContextClassLoader(scheduler.classLoader);
    take(null, Place.CALLBACK_THREAD);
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
      lastOfTurn = tail;
      if (tail != null) {
        idleWaits = idleWaits == null ? null : idleWaits.afterTurn();
      } else if ((timers == null || !timers.jump()) && release()) {
        return null;
      }
    }
    return head;
  }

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
    int ticket = busyTicket;
    Seat seat = holdersSeat;
    holder = null;
    holdersSeat = null;
    if (!inbox.tryRelease()) {
      take(seat, holdersPlace);
      while (over != null) {
        IdleWait wait = over;
        over = wait.following;
        add(wait);
      }
      return false;
    }
    Scheduler.BUSY.leave(scheduler, ticket);
    IdleWait.endAll(over);
    scheduler.clock.onIdle();
    return true;
  }

  private void admitPosted() {
    Step step = inbox.drain();
    while (step != null) {
      Step newer = step.next;
      if (step instanceof IdleWait wait) {
        add(wait);
      } else if (step instanceof Cause follower) {
        keepOwnCount();
        follower.join(cause);
        cause = follower;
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

  /**
   * Leaves the carrier thread to other loops after each time slice. {@code Thread.yield()} will not
   * do: a carrier prefers what it queued itself, and so would come straight back to this loop.
   */
  private void shareCarrier() {
    if (scheduler.threads != ThreadKind.VIRTUAL) {
      stepsUntilClockRead = Integer.MAX_VALUE;
      return;
    }
    long now = System.nanoTime();
    stepsUntilClockRead = sliceStart != 0 && now - lastClockRead < QUICK ? QUICK_STEPS : 1;
    lastClockRead = now;
    if (sliceStart == 0) {
      sliceStart = now;
    } else if (now - sliceStart > TIME_SLICE) {
      boolean interrupted = Thread.interrupted();
      holder = null; // To those who look, this thread now waits for a carrier as a new holder does.
      try {
        // A thread that got the baton while it was awake still has the permit of that wake-up.
        long end = now + Math.min((now - sliceStart) / SLICES_PER_PAUSE, LONGEST_PAUSE);
        for (long left = end - now; left > 0; left = end - System.nanoTime()) {
          LockSupport.parkNanos(left);
        }
      } catch (StackOverflowError cannotUnmount) {
        // Too deep to leave the carrier. A shallower task will.
      }
      holder = Thread.currentThread();
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
      sliceStart = System.nanoTime();
    }
  }

  Timers timers() {
    if (timers == null) {
      timers = new Timers(scheduler);
    }
    return timers;
  }

  Rally rally() {
    if (rally == null) {
      rally = new Rally();
    }
    return rally;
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

  int progress() {
    return steps;
  }

  @Nullable
  Thread holder() {
    return holder;
  }

  @Nullable
  Seat holdersSeat() {
    return holdersSeat;
  }

  boolean hasWaitingSteps() {
    Timers seen = timers;
    return head != null || inbox.hasSteps() || (seen != null && seen.isOverdue());
  }
}
