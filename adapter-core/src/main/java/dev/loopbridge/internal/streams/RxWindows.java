package dev.loopbridge.internal.streams;

import java.util.Set;

/**
 * RxJava's windows and groups, which it abandons if they have no subscriber when onNext returns.
 * Either bridge can meet them, as a Flowable is a Publisher.
 */
public final class RxWindows {
  // RxJava does not export these types.
  private static final String OPERATORS = "io.reactivex.rxjava3.internal.operators.";
  private static final Set<String> TYPES = Set.of(
      OPERATORS + "flowable.FlowableWindowSubscribeIntercept",
      OPERATORS + "flowable.FlowableGroupBy$GroupedUnicast",
      OPERATORS + "observable.ObservableWindowSubscribeIntercept",
      OPERATORS + "observable.ObservableGroupBy$GroupedUnicast");

  private RxWindows() {}

  public static boolean isOne(Object item) {
    return TYPES.contains(item.getClass().getName());
  }

  /** A task gets an item only after {@code onNext} has returned. */
  public static IllegalArgumentException tooLateForATask() {
    return new IllegalArgumentException(
        "The source emits RxJava windows or groups, which lose their"
            + " items unless they are subscribed to as they are emitted. Await"
            + " source.flatMapSingle(each -> each.toList()), or give each a body of its own with"
            + " source.flatMapSingle(each -> single(() -> ...)).");
  }

  public static IllegalStateException cutShort() {
    return new IllegalStateException("RxJava has cut this window or group short, because it was not"
        + " subscribed to as it was emitted. Collect it in the chain, with"
        + " flatMapSingle(each -> each.toList()), and give the body the list.");
  }
}
