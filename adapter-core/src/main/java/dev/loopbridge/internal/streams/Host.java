package dev.loopbridge.internal.streams;

import dev.loopbridge.internal.kernel.Clock;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** What a library provides for one subscription to a body. Asked on the subscribing thread. */
public interface Host {
  @Nullable
  Environment environment();

  /** Returns the library's virtual time if that is in force, and real time otherwise. */
  Clock clock();

  /** Returns {@code body}, made to run with the ThreadLocals that this subscription should see. */
  <T extends @Nullable Object> Callable<T> withThreadLocals(Callable<T> body);

  /** Takes an error that no subscriber can. Called later, on any thread. */
  void onDropped(Throwable error);
}
