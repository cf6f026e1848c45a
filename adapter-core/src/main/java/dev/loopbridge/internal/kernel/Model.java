package dev.loopbridge.internal.kernel;

import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** What the public package, which the kernel cannot import, lends to the internal ones. */
public interface Model {
  Error newCancelledError();

  boolean isCancelledError(@Nullable Throwable error);

  /** Returns {@code error} as it leaves the library, where a cancel is a CancellationException. */
  Throwable outward(Throwable error);

  /** Returns {@code body}, made to run with the current thread's registered ThreadLocals. */
  <T extends @Nullable Object> Callable<T> carryThreadLocals(Callable<T> body);

  /** Returns {@code body}, made to run with the registered ThreadLocals set from a context. */
  <T extends @Nullable Object> Callable<T> withThreadLocalsFrom(Object context, Callable<T> body);

  /** Returns {@code context} with the current thread's registered ThreadLocals added. */
  <C> C addThreadLocalsTo(C context);

  /** Returns the cell behind a public future. */
  Cell<?> cellOf(Object future);

  /** Returns a public future over {@code cell}. */
  Object futureOf(Cell<?> cell);

  /** Returns the loop behind a public event loop. */
  Loop loopOf(Object eventLoop);
}
