package dev.loopbridge.internal.kernel;

import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * A loop's timers. A busy loop looks at them at each turn; an idle one leaves a single alarm with
 * its clock. Baton holder only.
 */
final class Timers {
  // Test schedulers add a delay to their time without checking for overflow.
  private static final long LONGEST_ALARM = Long.MAX_VALUE / 4;

  private final Loop loop;
  private final TreeSet<Call> waiting = new TreeSet<>();
  private long serial;
  private long earliest = Long.MAX_VALUE;
  private @Nullable Alarm alarm;

  Timers(Loop loop) {
    this.loop = loop;
  }

  void add(Call timer) {
    if (!timer.isCancelled() && !loop.hasEnded()) {
      timer.serial = ++serial;
      waiting.add(timer);
      earliest = Math.min(earliest, timer.deadline);
    }
  }

  void remove(Call timer) {
    if (waiting.remove(timer) && timer.deadline == earliest) {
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
    for (long now = loop.clock.now(); !waiting.isEmpty() && earliest <= now; findEarliest()) {
      loop.baton.append(waiting.pollFirst());
    }
  }

  /** For the watchdog, which can do with a stale answer. */
  boolean isOverdue() {
    return earliest < loop.clock.now();
  }

  /** Moves a jumping clock to the next timer, and returns whether it did. */
  boolean jump() {
    if (loop.clock instanceof Clock.Jumping clock && !waiting.isEmpty()) {
      clock.jumpTo(earliest);
      return true;
    }
    return false;
  }

  /** Leaves an alarm that rings no later than the next timer, and none if there is no timer. */
  void setAlarm() {
    if (alarm != null && (waiting.isEmpty() || alarm.deadline > earliest)) {
      alarm.callOff.run();
      alarm = null;
    }
    if (alarm == null && !waiting.isEmpty() && loop.clock instanceof Clock.Ticking clock) {
      alarm = new Alarm(clock);
    }
  }

  private void findEarliest() {
    earliest = waiting.isEmpty() ? Long.MAX_VALUE : waiting.first().deadline;
  }

  /** Only wakes the loop: the turn that this starts finds what is due. */
  private final class Alarm extends Step {
    final long deadline = earliest;
    final Runnable callOff;

    Alarm(Clock.Ticking clock) {
      long delay = Math.max(0, Math.min(deadline - clock.now(), LONGEST_ALARM));
      callOff = clock.schedule(() -> loop.baton.submit(this), delay);
    }

    @Override
    Place place() {
      return Place.ANYWHERE;
    }

    @Override
    void run() {
      if (alarm == this) {
        alarm = null;
      }
    }
  }
}
