package dev.loopbridge.internal.task;

import static java.util.Objects.requireNonNull;

import dev.loopbridge.internal.scheduler.RunOn;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a {@link Sweep} has marked as cancelled, and the baton holder is yet to wake. */
final class MarkedWork {
  private final Loop loop;

  // Written under the loop's lock.
  private volatile @Nullable List<Member> marked;

  // Baton holder only.
  private boolean waking;
  private @Nullable GracePeriod sharedGrace;

  MarkedWork(Loop loop) {
    this.loop = loop;
  }

  void add(Member member) {
    synchronized (loop.tree) {
      List<Member> list = marked;
      if (list == null) {
        list = new ArrayList<>();
        marked = list;
      }
      list.add(member);
    }
  }

  /** Has the baton holder call {@link #wakeAll}, from any thread. */
  void requestWakeUp() {
    if (marked != null) {
      loop.runOrSubmit(RunOn.ANY_THREAD, this::wakeAll);
    }
  }

  /** Waking one member can mark more. A loop, not recursion, follows a chain of any length. */
  void wakeAll() {
    assert loop.isHeld();
    if (waking || marked == null) {
      return;
    }
    waking = true;
    try {
      while (marked != null) {
        takeAll().forEach(Member::finishCancel);
      }
    } finally {
      waking = false;
      sharedGrace = null;
    }
  }

  private List<Member> takeAll() {
    synchronized (loop.tree) {
      List<Member> list = requireNonNull(marked);
      marked = null;
      return list;
    }
  }

  /** Returns one grace period for all the tasks that are being woken, so that they share a timer. */
  GracePeriod sharedGrace() {
    if (sharedGrace == null) {
      sharedGrace = new GracePeriod(loop, GracePeriod.LENGTH);
    }
    return sharedGrace;
  }
}
