package dev.loopbridge.internal.task;

import dev.loopbridge.internal.scheduler.Call;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** The time that tasks have to end after one cancel by their owner. Baton holder only. */
final class GracePeriod {
  static final Duration LENGTH = Duration.ofSeconds(10);

  private final Loop loop;
  private final long deadline;
  private final long newestWork;
  private final Call timer;
  // Those who have left stay listed, and know that they have.
  private final List<Cancellation> members = new ArrayList<>(1);
  private int running;
  private boolean over;

  GracePeriod(Loop loop, Duration length) {
    this.loop = loop;
    this.deadline = loop.clock.after(length);
    this.newestWork = loop.tree.newestSerial();
    this.timer = loop.scheduleCheck(deadline, this::expire);
  }

  GracePeriod join(Cancellation member) {
    members.add(member);
    running++;
    return this;
  }

  /** Returns the time that is left. */
  Duration leave() {
    if (--running == 0) {
      timer.cancel();
    }
    return over ? LENGTH : Duration.ofNanos(deadline - loop.clock.now());
  }

  /** Returns whether all the live work of {@code task} is what it has begun during this period. */
  boolean hasBegunAllWorkOf(TaskState<?> task) {
    return loop.tree.hasOnlyWorkAfter(task, newestWork);
  }

  boolean isOver() {
    return over;
  }

  private void expire() {
    over = true;
    members.forEach(member -> member.onGraceOver(this));
    members.clear();
  }
}
