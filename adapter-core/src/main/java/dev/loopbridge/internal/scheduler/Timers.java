package dev.loopbridge.internal.scheduler;

import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/**
 * A loop's timers. A busy loop looks at them at each turn; an idle one leaves a single alarm with
 * its clock. Baton holder only.
 */
final class Timers {
  /** With this many timers, removing a cancelled one costs more than waking up for it in vain. */
  private static final int MANY = 1024;

  private final Scheduler scheduler;
  // A cancelled timer stays in the heap until it comes first, or until half of all are cancelled.
  private final PriorityQueue<Action> waiting = new PriorityQueue<>(1);
  private int cancels;
  private long serial;
  private long earliest = Long.MAX_VALUE;
  private @Nullable Alarm alarm;

  Timers(Scheduler scheduler) {
    this.scheduler = scheduler;
  }

  void add(Action timer) {
    if (!timer.isCancelled() && !scheduler.baton.isStopped()) {
      timer.serial = ++serial;
      waiting.add(timer);
      earliest = Math.min(earliest, timer.deadline);
    }
  }

  void onCancel() {
    if (++cancels > waiting.size() / 2) {
      waiting.removeIf(Action::isCancelled);
      cancels = 0;
      findEarliest();
    } else if (waiting.size() < MANY) {
      findEarliest();
    }
  }

  void clear() {
    waiting.clear();
    findEarliest();
  }

  /** Moves the timers that are due to the ready queue. */
  void releaseDue() {
    if (waiting.isEmpty()) {
      return;
    }
    for (long now = scheduler.clock.now(); !waiting.isEmpty() && earliest <= now; findEarliest()) {
      scheduler.baton.append(waiting.remove());
    }
  }

  /** For the watchdog, which accepts a stale answer.  */
  boolean isOverdue() {
    return earliest < scheduler.clock.now();
  }

  /** Moves a jumping clock to the next timer, and returns whether it did. */
  boolean jump() {
    return !waiting.isEmpty() && scheduler.clock.jumpTo(earliest);
  }

  /** Leaves an alarm that rings no later than the next timer, and none if there is no timer. */
  void setAlarm() {
    try {
      Alarm old = alarm;
      if (old != null && (waiting.isEmpty() || old.deadline > earliest)) {
        alarm = null;
        old.callOff.run();
      }
      if (alarm == null && !waiting.isEmpty()) {
        alarm = new Alarm();
      }
    } catch (Throwable error) {
      if (error instanceof StackOverflowError
          && !scheduler.baton.canRunHere(RunOn.CALLBACK_THREAD)) {
        // A virtual thread can be too deep to wait for the timer's lock. A new thread is not.
        scheduler.baton.append(new Action(RunOn.CALLBACK_THREAD, Action.NOTHING));
      } else {
        onRefused(error);
      }
    }
  }

  /** Drops all timers if the clock refuses an alarm, as a test's scheduler does after the test. */
  private void onRefused(Throwable error) {
    boolean missed = !waiting.stream().allMatch(timer -> timer.isInternal || timer.isCancelled());
    clear();
    if (missed) {
      scheduler.onStepFailed(error);
    }
  }

  private void findEarliest() {
    while (!waiting.isEmpty() && waiting.element().isCancelled()) {
      waiting.remove();
    }
    earliest = waiting.isEmpty() ? Long.MAX_VALUE : waiting.element().deadline;
  }

  /** Only wakes the loop: the turn that this starts finds what is due. */
  private final class Alarm extends Step {
    final long deadline = earliest;
    final Runnable callOff = scheduler.clock.setAlarm(deadline, () -> scheduler.submit(this));

    @Override
    protected RunOn runOn() {
      return RunOn.ANY_THREAD;
    }

    @Override
    protected void run() {
      if (alarm == this) {
        alarm = null;
      }
    }
  }
}
