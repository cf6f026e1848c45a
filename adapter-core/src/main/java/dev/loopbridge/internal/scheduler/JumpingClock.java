package dev.loopbridge.internal.scheduler;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Virtual time that jumps to the next timer whenever all of its loops have nothing else to do. */
public final class JumpingClock extends Clock {
  private record Alarm(long time, long serial, Runnable ring) implements Comparable<Alarm> {
    @Override
    public int compareTo(Alarm other) {
      return time == other.time
          ? Long.compare(serial, other.serial)
          : Long.compare(time, other.time);
    }
  }

  // Written under the monitor.
  private volatile long now;

  @GuardedBy("this")
  private final TreeSet<Alarm> alarms = new TreeSet<>();

  @GuardedBy("this")
  private long serial;

  @GuardedBy("this")
  private int busy;

  @GuardedBy("this")
  private boolean ringing;

  @Override
  public long now() {
    return now;
  }

  @Override
  synchronized Runnable setAlarm(long time, Runnable ring) {
    Alarm alarm = new Alarm(time, ++serial, ring);
    alarms.add(alarm);
    return () -> callOff(alarm);
  }

  private synchronized void callOff(Alarm alarm) {
    alarms.remove(alarm);
  }

  @Override
  synchronized boolean jumpTo(long time) {
    boolean next = busy == 1 && (alarms.isEmpty() || time < alarms.first().time());
    if (next) {
      now = Math.max(now, time);
    }
    return next;
  }

  @Override
  synchronized void onBusy() {
    busy++;
  }

  @Override
  void onIdle() {
    synchronized (this) {
      if (--busy > 0 || ringing) {
        return; // A loop that an alarm wakes may fall idle inside it.
      }
      ringing = true;
    }
    for (Alarm alarm = jumpToAlarm(); alarm != null; alarm = jumpToAlarm()) {
      alarm.ring().run();
    }
  }

  private synchronized @Nullable Alarm jumpToAlarm() {
    Alarm alarm = busy > 0 ? null : alarms.pollFirst();
    if (alarm == null) {
      ringing = false;
    } else {
      now = Math.max(now, alarm.time());
    }
    return alarm;
  }
}
