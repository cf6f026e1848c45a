package dev.loopbridge.internal.kernel;

import java.util.concurrent.CountDownLatch;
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
final class Baton {
  private static final int GUEST_STEPS = 64;
  private static final int STEPS_PER_CLOCK_READ = 64;
  private static final long TIME_SLICE = TimeUnit.MILLISECONDS.toNanos(2);
  private static final long SIMULATED_WAIT = TimeUnit.SECONDS.toNanos(3);

  private final Loop loop;
  private final Inbox inbox = new Inbox();

  // A thread writes itself here, and erases itself before the baton moves on. So without any
  // ordering, a thread sees itself here exactly while it is the holder.
  private @Nullable Thread holder;

  // The rest: baton holder only. The watchdog peeks, and can do with stale values.
  private Place holderPlace = Place.ANYWHERE;
  private @Nullable Step head;
  private @Nullable Step tail;
  private @Nullable Step lastOfTurn;
  private @Nullable Runnable afterTurn;
  private @Nullable Timers timers;
  private @Nullable Runnable onIdle;
  private int blockingCalls;
  private int steps;
  // Zero until the clock is first read after a pause.
  private long sliceStart;

  Baton(Loop loop) {
    this.loop = loop;
  }

  boolean isHeld() {
    return holder == Thread.currentThread();
  }

  /** Returns whether the current thread holds the baton and may run a step of that place. */
  boolean isHeldAt(Place place) {
    return isHeld() && place.compareTo(holderPlace) <= 0;
  }

  /** Queues {@code step}, from any thread. */
  void submit(Step step) {
    if (isHeld()) {
      admitPosted(); // What was posted earlier stays earlier.
      append(step);
    } else if (!inbox.postOrTakeBaton(step)) {
      wake(step);
    }
  }

  private void wake(Step step) {
    // A blocking call would wait for itself.
    boolean waits =
        loop.clock instanceof Clock.Simulated && !(Role.CURRENT.get() instanceof BlockingCall);
    CountDownLatch settled = waits ? new CountDownLatch(1) : null;
    if (settled != null) {
      whenIdle(settled);
    }
    sliceStart = 0;
    append(step);
    take(Place.ANYWHERE);
    pass(null);
    if (settled != null) {
      Threads.awaitUninterruptibly(settled, SIMULATED_WAIT);
    }
  }

  /** Records that the baton has reached the current thread. */
  void take(Place place) {
    holder = Thread.currentThread();
    holderPlace = place;
  }

  /** Gives the baton up, and returns false, unless the next task to run is {@code self}. */
  boolean pass(@Nullable Fiber<?> self) {
    Place place = holderPlace;
    boolean guest = place == Place.ANYWHERE;
    for (int ran = 0; ; ran++) {
      Step step = peek();
      if (step == null) {
        return false;
      }
      Fiber<?> fiber = step.fiber();
      if (fiber == null && (!isHeldAt(step.place()) || (guest && ran == GUEST_STEPS))) {
        if (startCallbackThread()) {
          return false;
        }
        take(place); // Better on the wrong thread than never.
      }
      remove(step);
      if (++steps % STEPS_PER_CLOCK_READ == 0 && !guest) {
        shareCarrier();
      }
      if (fiber == null) {
        run(step);
      } else if (fiber == self) {
        return true;
      } else {
        holder = null;
        if (fiber.receiveBaton()) {
          return false;
        }
        take(place);
      }
    }
  }

  private void run(Step step) {
    try {
      step.run();
    } catch (Throwable error) {
      loop.ledger.report(error);
    }
    if (holderPlace == Place.CALLBACK_THREAD) {
      Thread.interrupted(); // One callback's interrupt is not the next one's.
    }
  }

  private boolean startCallbackThread() {
    holder = null;
    try {
      loop.newThread(this::runCallbacks, loop.classLoader).start();
      return true;
    } catch (Throwable cannotStart) {
      return false;
    }
  }

  private void runCallbacks() {
    Role.CURRENT.set(loop);
    take(Place.CALLBACK_THREAD);
    pass(null);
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
      if (timers != null) {
        timers.releaseDue();
      }
      lastOfTurn = tail;
      if (tail == null && !jump() && release()) {
        return null;
      }
    }
    return head;
  }

  private boolean jump() {
    return timers != null && blockingCalls == 0 && timers.jump();
  }

  private boolean release() {
    if (timers != null) {
      try {
        timers.setAlarm();
      } catch (Throwable schedulerRefused) {
        timers.clear();
        loop.ledger.report(schedulerRefused);
      }
      if (head != null) {
        return false; // A test's scheduler can ring at once.
      }
    }
    Runnable waiters = onIdle;
    boolean settled = blockingCalls == 0 || loop.hasEnded();
    onIdle = settled ? null : waiters;
    holder = null;
    if (!inbox.tryRelease()) {
      holder = Thread.currentThread();
      onIdle = waiters;
      return false;
    }
    if (settled && waiters != null) {
      waiters.run();
    }
    return true;
  }

  private void admitPosted() {
    Step step = inbox.drain();
    while (step != null) {
      Step newer = step.next;
      append(step);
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
  void shareCarrier() {
    if (!Threads.VIRTUAL) {
      return;
    }
    long now = System.nanoTime();
    if (sliceStart == 0) {
      sliceStart = now;
    } else if (now - sliceStart > TIME_SLICE) {
      boolean interrupted = Thread.interrupted();
      try {
        LockSupport.parkNanos(1_000);
      } catch (StackOverflowError cannotUnmount) {
        // Too deep to leave the carrier. A shallower task will.
      }
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
      sliceStart = 0;
    }
  }

  Timers timers() {
    if (timers == null) {
      timers = new Timers(loop);
    }
    return timers;
  }

  /** Runs {@code hook}, which must not throw, between this turn and the next. */
  void afterTurn(Runnable hook) {
    afterTurn = hook;
  }

  /** Opens {@code latch} when the loop is next idle, with no blocking call under way. */
  void whenIdle(CountDownLatch latch) {
    Runnable earlier = onIdle;
    onIdle = earlier == null
        ? latch::countDown
        : () -> {
          earlier.run();
          latch.countDown();
        };
  }

  void countBlockingCalls(int change) {
    blockingCalls += change;
  }

  /** For the watchdog: a number that changes whenever the loop gets on. */
  int progress() {
    return steps;
  }

  /** For the watchdog: the holder, if other work is waiting for it. */
  @Nullable
  Thread holderInTheWay() {
    Timers seen = timers;
    return head != null || inbox.hasSteps() || (seen != null && seen.isOverdue()) ? holder : null;
  }
}
