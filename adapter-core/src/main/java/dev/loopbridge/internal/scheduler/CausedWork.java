package dev.loopbridge.internal.scheduler;

import java.util.IdentityHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * A wait for the work that one call has caused on a loop: the steps that the call made ready, and
 * those that they make ready. Each such step refers to this, and the wait ends with the last.
 */
final class CausedWork extends Wait {
  /** A task that yields more often than this is computing in slices, and is left to it. */
  private static final int YIELDS_PER_TASK = 8;

  /** The call that the current thread is making. */
  private static final ThreadLocal<@Nullable CausedWork> CALL = new ThreadLocal<>();

  private final Baton baton;
  /** The steps that have not ended, and the call itself until it returns. */
  private final AtomicInteger unfinished = new AtomicInteger(1);

  // Baton holder only.
  /** The cause of a running step that this has joined. It waits until this one's steps have ended. */
  private @Nullable CausedWork joined;

  private @Nullable IdentityHashMap<LoopThread, Integer> yields;
  private int turnsLeft;
  private int lastTurn = -1;

  CausedWork(Baton baton, Runnable onEnd, int turns) {
    super(onEnd);
    this.baton = baton;
    this.turnsLeft = turns;
  }

  /** Runs {@code call}, and counts each step that it posts to the loop. */
  void run(Runnable call) {
    CausedWork outer = CALL.get();
    CALL.set(this);
    try {
      call.run();
    } finally {
      CALL.set(outer);
      onStepEnd();
    }
  }

  /** Returns the cause of a step that the current thread posts, which is then counted. */
  static @Nullable CausedWork ofStepPostedTo(Baton baton) {
    CausedWork call = CALL.get();
    if (call == null || call.baton != baton) {
      return null;
    }
    call.countStep();
    return call;
  }

  boolean isWaitedFor() {
    return !isOver() || (joined != null && !joined.isOver());
  }

  void countStep() {
    unfinished.incrementAndGet();
  }

  void onStepStart(int turn) {
    if (turnsLeft != ANY_NUMBER_OF_TURNS && turn != lastTurn) {
      lastTurn = turn;
      if (--turnsLeft < 0) {
        end();
      }
    }
  }

  void onStepEnd() {
    for (CausedWork cause = this; cause != null && cause.unfinished.decrementAndGet() == 0; ) {
      cause.end();
      cause = cause.joined;
    }
  }

  /** Takes over the running step, for which {@code other} goes on waiting too. */
  void join(@Nullable CausedWork other) {
    joined = other;
  }

  /** Returns whether to follow {@code task} through one more {@code sleep(ZERO)}. */
  boolean followsYieldOf(LoopThread task) {
    if (yields == null) {
      yields = new IdentityHashMap<>(2);
    }
    return yields.merge(task, 1, Integer::sum) <= YIELDS_PER_TASK;
  }

  void allowAnotherTurn() {
    turnsLeft += turnsLeft == ANY_NUMBER_OF_TURNS ? 0 : 1;
  }

  /** Runs only if it found the loop idle, and so no step to join. */
  @Override
  protected void run() {
    onStepEnd();
  }
}
