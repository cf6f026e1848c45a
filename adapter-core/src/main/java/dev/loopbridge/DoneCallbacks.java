package dev.loopbridge;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.loopbridge.internal.scheduler.RunOn;
import dev.loopbridge.internal.task.FutureState;
import dev.loopbridge.internal.task.Watcher;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The callbacks of one pending future, kept so that any of them can be found and removed. */
final class DoneCallbacks {
  @GuardedBy("this")
  private Map<Object, List<Watcher>> watchers = new HashMap<>(2);

  /** Has the loop of {@code state} run {@code action} when that is done. */
  void add(FutureState<?> state, Object callback, Runnable action) {
    Watcher watcher = state.watch(state.loop, RunOn.CALLBACK_THREAD, () -> {
      clear();
      action.run();
    });
    synchronized (this) {
      if (!state.isDone()) {
        watchers.computeIfAbsent(callback, first -> new ArrayList<>(1)).add(watcher);
      }
    }
  }

  /** Returns how many registrations of {@code callback} will now never run. */
  int remove(Object callback) {
    List<Watcher> found;
    synchronized (this) {
      found = watchers.remove(callback);
    }
    return found == null ? 0 : (int) found.stream().filter(Watcher::withdraw).count();
  }

  private synchronized void clear() {
    if (!watchers.isEmpty()) {
      watchers = new HashMap<>(0);
    }
  }
}
