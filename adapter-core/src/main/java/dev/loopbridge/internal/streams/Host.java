package dev.loopbridge.internal.streams;

import dev.loopbridge.internal.scheduler.Clock;
import dev.loopbridge.internal.task.Environment;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What a library provides for one subscription to a body. Asked on the subscribing thread. */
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
}
