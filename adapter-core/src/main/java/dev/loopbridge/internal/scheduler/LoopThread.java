package dev.loopbridge.internal.scheduler;

import java.util.concurrent.Callable;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** A thread that takes turns on a loop: started by its first turn, and parked between the others. */
public abstract class LoopThread implements Runnable, Parking.Goal {
  static {
    Parking.load();
  }

  private final Scheduler scheduler;
  private final @Nullable ClassLoader classLoader;
  // Baton holder only. Diagnostics accept a stale value.
  private @Nullable Thread thread;
  // These differ from a hand-off until this thread takes the baton. With counts in place of a flag,
  // only the giver pays for a volatile write.
  private volatile int turnsGiven;
  private int turnsTaken;
  // The baton holder sets it, and this thread clears it. It is a hint, and may be seen late.
  private boolean spins;
  // Only this thread touches it.
  private boolean spunInVain;

  /** The thread gets the context class loader of {@code like}, or else of the current thread. */
  protected LoopThread(Scheduler scheduler, @Nullable LoopThread like) {
    this.scheduler = scheduler;
    this.classLoader =
        like != null ? like.classLoader : Thread.currentThread().getContextClassLoader();
  }

  /** Returns the work that the thread is for. Called first, with the baton. */
  protected abstract Callable<?> beginWork();

  /** Takes what the work returned, or else what it or {@link #beginWork} threw. */
  protected abstract void endWork(@Nullable Object value, @Nullable Throwable error);

  /**
   * For work that must not delay the next holder. Called once the baton has gone on, and before each
   * step that this thread runs for others until then.
   */
  protected abstract void afterOwnTurn();

  /** Called last on a thread that was started for this, without the baton. */
  protected abstract void onLeft();

  /** Called instead of {@link #beginWork}, as a callback, if no thread can be had. */
  protected abstract void failToStart(Throwable refusal);

  /** Takes an interrupt that came between two turns. Returns false to have the flag set again. */
  protected abstract boolean onInterrupt();

  /** Returns null before the first turn and after the last. */
  public final @Nullable Thread thread() {
    return thread;
  }

  /**
   * Called by the holder. Returns null, or else why no thread can be had, leaving it the baton.
   *
   * @param standby a thread to wake after this one, so that it is ready when this one's turn ends
   */
  final @Nullable Throwable receiveBaton(@Nullable Thread standby) {
    Thread parked = thread;
    if (parked != null) {
      turnsGiven = turnsTaken + 1;
      LockSupport.unpark(parked);
      LockSupport.unpark(standby);
      return null;
    }
    try {
      scheduler.threads.execute(this);
      return null;
    } catch (Throwable refusal) {
      return refusal;
    }
  }

  @Override
  public final void run() {
    thread = Thread.currentThread();
    thread.setContextClassLoader(classLoader);
    try {
      workAndLeave();
    } finally {
      onLeft();
    }
  }

  /** One method calls all that comes before and after the work, so a waiting task keeps one frame. */
  private void workAndLeave() {
    scheduler.baton.take(this, RunOn.LOOP_THREAD);
    Object value = null;
    Throwable error = null;
    try {
      value = beginWork().call();
    } catch (Throwable thrown) {
      error = thrown;
    }
    try {
      endWork(value, error);
    } finally {
      leave();
    }
  }

  /** Works on the current thread, as the first step of a loop that nobody else knows of yet. */
  protected final void runHere() {
    thread = Thread.currentThread();
    scheduler.baton.takeFirst(this);
    workAndLeave();
  }

  private void leave() {
    thread = null;
    scheduler.baton.take(null, RunOn.LOOP_THREAD);
    scheduler.baton.pass(null);
  }

  /** Called before a {@code sleep(ZERO)}, of which a thread in step follows only the first few. */
  public final void beforeUsersYield() {
    scheduler.baton.beforeUsersYield(this);
  }

  /** Called before a yield of the library's own, which a thread in step always follows. */
  public final void beforeOwnYield() {
    scheduler.baton.beforeOwnYield();
  }

  /** Gives the baton up. The thread must go on to {@link #spinOrPark} and {@link #takeBaton}. */
  protected void passBaton() {
    if (scheduler.baton.pass(this)) {
      turnsTaken--; // Its own turn has come again, so there is one to take.
    } else {
      afterOwnTurn();
    }
  }

  /** Called by the holder, when one other turn is left before this thread's. */
  final void standBy() {
    spins = true;
  }

  private boolean hasBaton() {
    return turnsGiven != turnsTaken;
  }

  @Override
  public final boolean isReached() {
    return hasBaton();
  }

  /** Returns when the baton is back, or earlier. */
  public final void spinOrPark() {
    if (spins && !spunInVain) {
      long start = System.nanoTime();
      while (!hasBaton() && System.nanoTime() - start < SpinPolicy.LONGEST_SPIN) {
        Thread.onSpinWait();
      }
      spunInVain = !hasBaton();
    }
    if (!hasBaton()) {
      Parking.park(this);
    }
  }

  /** Returns when a step has brought the baton back. */
  protected void takeBaton() {
    boolean interrupted = false;
    while (!hasBaton()) {
      if (Thread.interrupted()) {
        interrupted |= !onInterrupt();
      } else {
        spinOrPark();
      }
    }
    turnsTaken++;
    scheduler.baton.take(this, RunOn.LOOP_THREAD);
    if (spins) {
      spins = false;
      scheduler.baton.spinPolicy().onSpin(!spunInVain);
      spunInVain = false;
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
