package dev.loopbridge.internal.streams;

import dev.loopbridge.internal.scheduler.Clock;
import dev.loopbridge.internal.task.Discards;
import dev.loopbridge.internal.task.Environment;
import dev.loopbridge.internal.task.TaskState;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What Reactor or RxJava provides for one subscription to a body. Asked on the subscribing thread. */
public interface Host {
  @Nullable
  Environment environment();

  /** Returns the await that this subscription serves, through whatever operators, if any. */
  @Nullable
  SourceSubscriber<?> awaiter();

  /** Returns the library's virtual time if that is in force, and real time otherwise. */
  Clock clock();

  /** Returns {@code body}, made to run with the ThreadLocals that this subscription should see. */
  <T extends @Nullable Object> Callable<T> withThreadLocals(Callable<T> body);

  /** Returns what takes the errors that no subscriber can. It keeps no Context alive. */
  Consumer<Throwable> droppedErrors();

  /** Returns what an operator would signal if its function threw {@code thrown}. Any thread asks. */
  Throwable asSignal(Throwable thrown);

  /** Takes an item of the body's that no subscriber will get. */
  default void discard(Object item) {
    Discards.discard(environment(), item);
  }

  /** Called by {@code body} as it starts to run, which it may never do. */
  default void onBodyStart(TaskState<?> body) {}

  /** Called on any thread, perhaps more than once, before the body can learn of its cancel. */
  default void onBodyCancel() {}

  /** Called once a body that has started, and all its work, have ended. */
  default void onBodyEnd() {}
}
