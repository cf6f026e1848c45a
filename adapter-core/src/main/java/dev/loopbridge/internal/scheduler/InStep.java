package dev.loopbridge.internal.scheduler;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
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

  private static final Map<Thread, Baton> WAITING = new ConcurrentHashMap<>();

  private final Baton baton;
  private final IdleWait wait;

  // The waiting thread's alone.
  private @Nullable Sighting last;
  private int looks;

  private record Sighting(Thread thread, int progress, List<StackTraceElement> stack) {}

  private InStep(Baton baton, boolean simulated, int turns) {
    this.baton = baton;
    this.wait = new IdleWait(new CountDownLatch(1), simulated, turns);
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

  private void block(long limit, boolean givesUpOnBlocked) {
    if (wait.latch.getCount() == 0) {
      return;
    }
    Thread self = Thread.currentThread();
    long start = System.nanoTime();
    WAITING.put(self, baton);
    try {
      for (long waited = 0; waited < limit; waited = System.nanoTime() - start) {
        Baton running = endOfChain();
        if (running.holder() == self || (givesUpOnBlocked && waited > 0 && isBlocked(running))) {
          return;
        }
        long pause = looks > 0 ? FIRST_LOOK : Math.max(FIRST_LOOK, waited / 8);
        if (Threads.awaitUninterruptibly(wait.latch, Math.min(pause, limit - waited))) {
          return;
        }
      }
    } catch (StackOverflowError cannotUnmount) {
      // A virtual thread that is too deep to park has no way to wait. The work goes on without it.
    } finally {
      WAITING.remove(self);
      wait.end();
    }
  }

  /** Returns the loop whose holder all the others are waiting for. */
  private Baton endOfChain() {
    Baton current = baton;
    for (int hops = 0; hops < MAX_CHAIN; hops++) {
      Thread holder = current.holder();
      Baton next = holder == null || holder == Thread.currentThread() ? null : WAITING.get(holder);
      if (next == null) {
        break;
      }
      current = next;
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
