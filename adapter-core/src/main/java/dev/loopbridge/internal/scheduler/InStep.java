package dev.loopbridge.internal.scheduler;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a thread in step with a loop that it has given work: the thread goes on when that work is
 * done, as it would after running the work itself. It gives up on a holder that blocks, which may be
 * waiting for this very thread. Virtual time only moves on an idle loop, so there it waits for that.
 */
final class InStep implements Parking.Goal {
  private static final long LIMIT = TimeUnit.SECONDS.toNanos(1);
  private static final long SIMULATED_LIMIT = TimeUnit.SECONDS.toNanos(3);
  private static final long FIRST_LOOK = TimeUnit.MILLISECONDS.toNanos(2);
  /** How often in a row a holder must be found blocked in the same place. */
  private static final int LOOKS = 3;
  /** A busy machine can keep a body off its carrier for several looks, with nothing pinned. */
  private static final int LOOKS_FOR_CARRIER = 20;
  /**
   * Far more than any nest of combinators takes, yet soon over if the work has joined an endless
   * chain.
   */
  private static final int TURNS = 128;
  /** The holder of one loop can be waiting in step for the next. A look follows this many loops. */
  private static final int MAX_CHAIN = 64;

  private static final Map<Thread, InStep> WAITING = new ConcurrentHashMap<>();
  // A timed park would double the cost of a wait, so one shared timer wakes the waiters to look.
  private static final AtomicBoolean TICKING = new AtomicBoolean();

  private final Baton baton;
  private final Wait wait;
  private final Thread self;
  private final long limit;
  private final boolean givesUpOnBlocked;
  private final long start = System.nanoTime();
  // The waiting thread writes; the timer reads.
  private volatile long nextLook = start + FIRST_LOOK;

  // Only the waiting thread touches these.
  private @Nullable Sighting last;
  private int looks;

  private record Sighting(@Nullable Thread thread, int progress, List<StackTraceElement> stack) {
    /** Not {@code equals}: on Java 17, a record's keeps its class loader alive. */
    boolean isLike(@Nullable Sighting other) {
      return other != null
          && thread == other.thread
          && progress == other.progress
          && stack.equals(other.stack);
    }
  }

  private InStep(Baton baton, Wait wait, long limit, boolean givesUpOnBlocked) {
    this.baton = baton;
    this.wait = wait;
    this.self = Thread.currentThread();
    this.limit = limit;
    this.givesUpOnBlocked = givesUpOnBlocked;
  }

  static void run(Baton baton, boolean limitTurns, Runnable call) {
    int turns = limitTurns ? TURNS : Wait.ANY_NUMBER_OF_TURNS;
    Wait wait;
    if (baton.scheduler.clock.isReal()) {
      CausedWork cause = new CausedWork(baton, wakeThisThread(), turns);
      cause.run(call);
      wait = cause;
    } else {
      call.run();
      wait = new IdleWait(wakeThisThread(), false, turns);
      if (baton.isIdle()) {
        return;
      }
      baton.post(wait);
    }
    block(baton, wait, LIMIT, true);
  }

  /**
   * For a thread that has just taken the baton of a loop on a test's clock. It outwaits blocking
   * calls.
   */
  static void wakeOnSimulatedTime(Baton baton, Runnable wake) {
    IdleWait wait = new IdleWait(wakeThisThread(), true, Wait.ANY_NUMBER_OF_TURNS);
    baton.add(wait);
    wake.run();
    block(baton, wait, SIMULATED_LIMIT, false);
  }

  static boolean isWaiting(Thread thread) {
    return loopAwaitedBy(thread) != null;
  }

  private static @Nullable Baton loopAwaitedBy(Thread thread) {
    InStep wait = WAITING.get(thread);
    return wait == null ? Visit.loopVisitedBy(thread) : wait.baton;
  }

  /** Returns the loop's holder. An idle loop of a Vert.x context needs the event loop to wake it. */
  private static @Nullable Thread threadNeededBy(Baton loop) {
    return loop.binding != null && loop.isIdle() ? loop.binding.context.thread() : loop.holder();
  }

  private static Runnable wakeThisThread() {
    Thread waiter = Thread.currentThread();
    return () -> {
      if (waiter != Thread.currentThread()) {
        LockSupport.unpark(waiter);
      }
    };
  }

  private static void block(Baton baton, Wait wait, long limit, boolean givesUpOnBlocked) {
    if (!wait.isOver() && !TimerThread.isCurrent()) {
      new InStep(baton, wait, limit, givesUpOnBlocked).block();
    }
    wait.giveUp();
  }

  private void block() {
    WAITING.put(self, this);
    boolean interrupted = false;
    try {
      // isOver comes last: keepTicking can park for a lock, and so use up the wake-up.
      while (keepTicking() && threadNeededBy(endOfChain()) != self && !wait.isOver()) {
        Parking.park(this);
        interrupted |= Thread.interrupted();
        if (wait.isOver() || hasWaitedEnough()) {
          break;
        }
      }
    } catch (StackOverflowError noStack) {
      // This thread cannot look at the holder, so it must not wait. The work goes on without it.
    } finally {
      WAITING.remove(self);
    }
    if (interrupted) {
      self.interrupt();
    }
  }

  /** Returns whether the wait is over, or it is time for a look at the holder. */
  @Override
  public boolean isReached() {
    return wait.isOver() || System.nanoTime() - nextLook >= 0;
  }

  private boolean hasWaitedEnough() {
    long now = System.nanoTime();
    if (now - nextLook < 0) {
      return false;
    }
    long waited = now - start;
    if (waited >= limit || (givesUpOnBlocked && isBlocked(endOfChain()))) {
      return true;
    }
    nextLook = now + Math.min(looks > 0 ? 0 : waited / 8, limit - waited);
    return false;
  }

  /** Returns false if there is no thread for the timer, or no stack to set it with. */
  private static boolean keepTicking() {
    if (!TICKING.get() && TICKING.compareAndSet(false, true)) {
      try {
        TimerThread.require();
        TimerThread.schedule(InStep::tick, FIRST_LOOK);
      } catch (RejectedExecutionException | StackOverflowError noTimer) {
        TICKING.set(false);
        for (Thread waiter : WAITING.keySet()) {
          LockSupport.unpark(waiter); // It may have parked in the belief that a tick would come.
        }
        return false;
      }
    }
    return true;
  }

  private static void tick() {
    TICKING.set(false);
    long now = System.nanoTime();
    for (InStep waiter : WAITING.values()) {
      keepTicking();
      if (now - waiter.nextLook >= 0 && waiter.hasSomethingToSee(now)) {
        LockSupport.unpark(waiter.self);
      }
    }
  }

  /** When a great many bodies queue for a processor, waking their subscribers would only add to it. */
  private boolean hasSomethingToSee(long now) {
    return now - start >= limit
        || threadNeededBy(endOfChain()) != null
        || ThreadKind.canPinCarriers();
  }

  /** Returns the loop whose holder all the others are waiting for. */
  private Baton endOfChain() {
    Baton current = baton;
    for (int hops = 0; hops < MAX_CHAIN; hops++) {
      Thread holder = threadNeededBy(current);
      Baton next = holder == null || holder == self ? null : loopAwaitedBy(holder);
      if (next == null) {
        break;
      }
      current = next;
    }
    return current;
  }

  private boolean isBlocked(Baton running) {
    Thread holder = threadNeededBy(running);
    int progress = running.progress();
    Sighting now = null;
    if (holder == null && ThreadKind.canPinCarriers()) {
      now = new Sighting(null, progress, List.of());
    } else if (holder != null && !isWaiting(holder)) {
      boolean parked = holder.getState() != Thread.State.RUNNABLE;
      // An event loop that waits for its sockets is in a native method, but is not blocked.
      StackTraceElement[] stack =
          parked || !running.isIdle() ? holder.getStackTrace() : new StackTraceElement[0];
      if (stack.length > 0 && (parked || mayBlock(stack[0])) && isUsersWait(stack)) {
        now = new Sighting(holder, progress, List.of(stack));
      }
    }
    looks = now == null ? 0 : now.isLike(last) ? looks + 1 : 1;
    last = now;
    // A virtual thread must not wait long for a carrier: it may itself have pinned the last one.
    boolean patient = now != null && holder == null && !Threads.isVirtual(self);
    return looks >= (patient ? LOOKS_FOR_CARRIER : LOOKS);
  }

  /** The native methods of java.lang, such as {@code nanoTime}, do not block. Others may. */
  private static boolean mayBlock(StackTraceElement top) {
    return top.isNativeMethod() && !top.getClassName().startsWith("java.lang.");
  }

  /** Loading a class is sure to end, and so are the library's own waits. A user's wait may not. */
  private static boolean isUsersWait(StackTraceElement[] stack) {
    for (StackTraceElement frame : stack) {
      String type = frame.getClassName();
      if (frame.getMethodName().equals("loadClass") || type.startsWith("java.lang.invoke.")) {
        return false;
      }
      if (!isMeansOfWaiting(frame)) {
        return !type.startsWith("dev.loopbridge.internal.");
      }
    }
    return true;
  }

  /** Such a frame does not tell who is waiting. Its caller does. */
  private static boolean isMeansOfWaiting(StackTraceElement frame) {
    String type = frame.getClassName();
    return "java.base".equals(frame.getModuleName())
        || type.equals(Parking.class.getName())
        || (type.equals(Latch.class.getName()) && frame.getMethodName().equals("await"));
  }
}
