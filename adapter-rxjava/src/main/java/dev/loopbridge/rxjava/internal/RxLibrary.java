package dev.loopbridge.rxjava.internal;

import dev.loopbridge.internal.scheduler.Library;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Maybe;
import io.reactivex.rxjava3.core.Single;
import io.reactivex.rxjava3.plugins.RxJavaPlugins;
import java.util.Arrays;

/** Tells the core, which cannot import RxJava, what it needs to know of it. */
public final class RxLibrary implements Library {
  // RxJava marks the threads of computation() and single() with it, and does not export it.
  private static final String NON_BLOCKING =
      "io.reactivex.rxjava3.internal.schedulers.NonBlockingThread";

  @Override
  public boolean isNonBlockingThread() {
    return RxJavaPlugins.isFailOnNonBlockingScheduler()
        && (Arrays.stream(Thread.currentThread().getClass().getInterfaces())
                .anyMatch(type -> type.getName().equals(NON_BLOCKING))
            || RxJavaPlugins.onBeforeBlocking());
  }

  @Override
  public Runnable onSchedule(Runnable work) {
    return RxJavaPlugins.onSchedule(work);
  }

  @Override
  public boolean propagatesThreadLocals() {
    return false;
  }

  @Override
  public boolean isOneValuePublisher(Object value) {
    return value instanceof Single || value instanceof Maybe || value instanceof Completable;
  }

  @Override
  public boolean isComposite(Throwable error) {
    return false; // A CompositeException lists its members apart.
  }
}
