package dev.loopbridge.internal.scheduler;

import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** Work for another thread, passed through the {@code onSchedule} hooks of Reactor and RxJava. */
public final class HookedWork<T extends @Nullable Object> implements Runnable {
  private final Callable<T> work;

  // Only the thread that runs the work touches these.
  private boolean ran;
  private @Nullable T value;
  private @Nullable Throwable error;

  private HookedWork(Callable<T> work) {
    this.work = work;
  }

  /** Returns {@code work} with the current thread's registered ThreadLocals, and hooked. */
  public static <T extends @Nullable Object> Callable<T> of(Callable<T> work) {
    return hooked(ThreadLocals.carry(work));
  }

  /** Returns {@code work} as decorated, now, by each library's {@code onSchedule} hook. */
  public static <T extends @Nullable Object> Callable<T> hooked(Callable<T> work) {
    HookedWork<T> hooked = new HookedWork<>(work);
    Runnable decorated = Library.ALL.onSchedule(hooked);
    return decorated == hooked
        ? work
        : () -> {
          decorated.run();
          return hooked.result();
        };
  }

  @Override
  public void run() {
    ran = true;
    try {
      value = work.call();
    } catch (Throwable thrown) {
      error = thrown;
    }
  }

  private T result() {
    if (!ran) {
      throw new IllegalStateException("An onSchedule hook did not run the work that it was given.");
    }
    if (error != null) {
      throw Unchecked.rethrow(error);
    }
    return Unchecked.cast(value);
  }
}
