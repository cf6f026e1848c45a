package dev.loopbridge.internal.scheduler;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a thread in step with a loop that it has given work: the thread goes on when the loop is
 * idle, as it would after running that work itself. It gives up on a holder that blocks, which may
 * be waiting for this very thread.
 */
final class InStep {
  private static final long LIMIT = TimeUnit.SECONDS.toNanos(1);
  private static final long SIMULATED_LIMIT = TimeUnit.SECONDS.toNanos(3);
  private static final long FIRST_LOOK = TimeUnit.MILLISECONDS.toNanos(2);
  /** How often in a row a holder must be found blocked in the same place. */
  private static final int LOOKS = 3;
  /** Far more than any nest of combinators takes, yet soon over on a loop that is never idle. */
  private static final int TURNS = 128;
  /** How many loops a look follows, where the holder of each waits for the next. */
  private static final int MAX_CHAIN = 64;

  private static final Map<Thread, InStep> WAITING = new ConcurrentHashMap<>();
  // A timed park would cost as much as all the rest, so one timer wakes every waiter to look.
  private static final AtomicBoolean TICKING = new AtomicBoolean();

  private final Baton baton;
  private final IdleWait wait;
  private final Thread self = Thread.currentThread();
  // The waiting thread writes; the timer reads.
  private volatile long nextLook;

  // The waiting thread's alone.
  private @Nullable Sighting last;
  private int looks;

  private record Sighting(Thread thread, int progress, List<StackTraceElement> stack) {}

  private InStep(Baton baton, boolean simulated, int turns) {
    this.baton = baton;
    this.wait = new IdleWait(this::wake, simulated, turns);
  }

  static void await(Baton baton, boolean othersMayRun) {
    InStep inStep = new InStep(baton, false, othersMayRun ? TURNS : IdleWait.ANY_NUMBER_OF_TURNS);
    baton.post(inStep.wait);
    inStep.block(LIMIT, true);
  }

  /** For the thread that has just taken the baton. It waits for blocked holders and calls too. */
  static void wakeOnSimulatedTime(Baton baton, Runnable wake) {
    InStep inStep = new InStep(baton, true, IdleWait.ANY_NUMBER_OF_TURNS);
    baton.add(inStep.wait);
    wake.run();
    inStep.block(SIMULATED_LIMIT, false);
  }

  private void wake() {
    if (self != Thread.currentThread()) {
      LockSupport.unpark(self);
    }
  }

  private void block(long limit, boolean givesUpOnBlocked) {
    if (wait.isOver() || Threads.isTimerThread()) {
      return;
    }
    long start = System.nanoTime();
    nextLook = start + FIRST_LOOK;
    WAITING.put(self, this);
    boolean interrupted = false;
    try {
      while (!wait.isOver() && keepTicking() && endOfChain().holder() != self) {
        LockSupport.park(this);
        interrupted |= Thread.interrupted();
        if (!wait.isOver() && hasWaitedEnough(start, limit, givesUpOnBlocked)) {
          break;
        }
      }
    } catch (StackOverflowError cannotUnmount) {
      // A virtual thread that is too deep to park has no way to wait. The work goes on without it.
    } finally {
      WAITING.remove(self);
      wait.giveUp();
    }
    if (interrupted) {
      self.interrupt();
    }
  }

  private boolean hasWaitedEnough(long start, long limit, boolean givesUpOnBlocked) {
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
        ScheduledFuture<?> unused =
            Threads.TIMER.schedule(InStep::tick, FIRST_LOOK, TimeUnit.NANOSECONDS);
      } catch (OutOfMemoryError | StackOverflowError noTimer) {
        TICKING.set(false);
        for (Thread waiter : WAITING.keySet()) {
          LockSupport.unpark(waiter); // It may have counted on this tick.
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
      if (now - waiter.nextLook >= 0) {
        LockSupport.unpark(waiter.self);
      }
    }
  }

  /** Returns the loop whose holder all the others are waiting for. */
  private Baton endOfChain() {
    Baton current = baton;
    for (int hops = 0; hops < MAX_CHAIN; hops++) {
      Thread holder = current.holder();
      InStep next = holder == null || holder == self ? null : WAITING.get(holder);
      if (next == null) {
        break;
      }
      current = next.baton;
    }
    return current;
  }

  private boolean isBlocked(Baton running) {
    Thread holder = running.holder();
    Sighting now = null;
    if (holder != null && !WAITING.containsKey(holder)) {
      int progress = running.progress();
      boolean parked = holder.getState() != Thread.State.RUNNABLE;
      StackTraceElement[] stack = holder.getStackTrace();
      if (stack.length > 0 && (parked || mayBlock(stack[0])) && isUsersWait(stack)) {
        now = new Sighting(holder, progress, List.of(stack));
      }
    }
    looks = now == null ? 0 : now.equals(last) ? looks + 1 : 1;
    last = now;
    return looks >= LOOKS;
  }

  /** A thread that is seen in the likes of {@code nanoTime} is only waiting for a processor. */
  private static boolean mayBlock(StackTraceElement top) {
    return top.isNativeMethod() && !top.getClassName().startsWith("java.lang.");
  }

  /** Loading a class is slow but sure to end, and so are the library's own waits. */
  private static boolean isUsersWait(StackTraceElement[] stack) {
    for (StackTraceElement frame : stack) {
      String type = frame.getClassName();
      if (frame.getMethodName().equals("loadClass") || type.startsWith("java.lang.invoke.")) {
        return false;
      }
      if (!"java.base".equals(frame.getModuleName())) {
        return !type.startsWith("dev.loopbridge.internal.");
      }
    }
    return true;
  }
}
