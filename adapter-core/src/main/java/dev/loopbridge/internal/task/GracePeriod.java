package dev.loopbridge.internal.task;

import dev.loopbridge.internal.scheduler.Action;
import dev.loopbridge.internal.scheduler.Unchecked;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** The ten seconds that tasks have to end after one cancel by their owner. Baton holder only. */
final class GracePeriod {
  static final Duration LENGTH = Duration.ofSeconds(10);

  private final Loop loop;
  private final long deadline;
  private final long newestWork;
  private final Action timer;
  // A task that leaves stays in the list. It ignores the end of a period that is no longer its own.
  private final List<Cancellation> members = new ArrayList<>(1);
  private int running;
  private boolean over;

  GracePeriod(Loop loop, Duration length) {
    this.loop = loop;
    this.deadline = loop.clock.after(length);
    this.newestWork = loop.tree.newestSerial();
    this.timer = loop.scheduleInternal(deadline, this::expire);
  }

  GracePeriod join(Cancellation member) {
    members.add(member);
    running++;
    return this;
  }

  /** Returns the time that is left, or a whole period if this one is over. */
  Duration leave() {
    if (--running == 0) {
      timer.cancel();
    }
    return over ? LENGTH : Duration.ofNanos(deadline - loop.clock.now());
  }

  /** Returns whether {@code task} has live work, and all of it began during this period. */
  boolean isOlderThanAllWorkOf(TaskState<?> task) {
    List<Work<?>> live = Unchecked.cast(loop.tree.findAll(task.node, Work.class));
    return !live.isEmpty() && live.stream().allMatch(work -> work.serial() > newestWork);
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
