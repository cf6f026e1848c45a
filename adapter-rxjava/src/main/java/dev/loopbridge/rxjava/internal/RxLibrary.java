package dev.loopbridge.rxjava.internal;

import dev.loopbridge.internal.scheduler.Library;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.core.Maybe;
import io.reactivex.rxjava3.core.Observable;
import io.reactivex.rxjava3.core.Single;
import io.reactivex.rxjava3.plugins.RxJavaPlugins;
import java.util.Arrays;
import java.util.Set;

/** Tells the core, which cannot import RxJava, what it needs to know of it. */
public final class RxLibrary implements Library {
  // RxJava marks the threads of computation() and single() with it, and does not export it.
  private static final String NON_BLOCKING =
      "io.reactivex.rxjava3.internal.schedulers.NonBlockingThread";

  // Nor does it export these, which it abandons if they have no subscriber when onNext returns.
  private static final String OPERATORS = "io.reactivex.rxjava3.internal.operators.";
  private static final Set<String> WINDOWS_AND_GROUPS = Set.of(
      OPERATORS + "flowable.FlowableWindowSubscribeIntercept",
      OPERATORS + "flowable.FlowableGroupBy$GroupedUnicast",
      OPERATORS + "observable.ObservableWindowSubscribeIntercept",
      OPERATORS + "observable.ObservableGroupBy$GroupedUnicast");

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
  public boolean isPerishable(Object item) {
    return (item instanceof Flowable || item instanceof Observable)
        && WINDOWS_AND_GROUPS.contains(item.getClass().getName());
  }

  @Override
  public boolean isComposite(Throwable error) {
    return false; // A CompositeException lists its members apart.
  }
}
