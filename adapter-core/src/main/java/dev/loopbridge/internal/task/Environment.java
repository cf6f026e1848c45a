package dev.loopbridge.internal.task;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What a subscriber passes to the tasks that serve it: Reactor's Context. */
public interface Environment {
  /** Returns the hook for items that are not delivered, which must not throw, if there is one. */
  @Nullable
  Consumer<Object> discardHook();

  /** Takes a failure that leaves a task unfinished. The caller may hold a loop's lock. */
  void onUnfinishedWork(Throwable failure);
}
