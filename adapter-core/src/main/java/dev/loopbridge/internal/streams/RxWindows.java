package dev.loopbridge.internal.streams;

import java.util.Set;
import org.reactivestreams.Publisher;
import org.reactivestreams.Subscriber;
import org.reactivestreams.Subscription;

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

  /**
   * Returns the refusal of windows as items. A task gets an item only after {@code onNext} has
   * returned.
   */
  public static IllegalArgumentException tooLateForATask() {
    return new IllegalArgumentException(
        "The source emits RxJava windows or groups, which lose their"
            + " items unless they are subscribed to as they are emitted. Await"
            + " source.flatMapSingle(each -> each.toList()), or give each a body of its own with"
            + " source.flatMapSingle(each -> single(() -> ...)).");
  }

  /** Returns a publisher of the items of {@code window}, which fails if RxJava has abandoned it. */
  public static <T> Publisher<T> wholeOrFailing(Publisher<T> window) {
    return subscriber -> new Joiner<T>(subscriber).join(window);
  }

  /** Only a window that RxJava has abandoned is complete before {@code subscribe} returns. */
  private static final class Joiner<T> implements Subscriber<T> {
    private final Subscriber<? super T> subscriber;
    private volatile boolean joined;

    Joiner(Subscriber<? super T> subscriber) {
      this.subscriber = subscriber;
    }

    void join(Publisher<T> window) {
      window.subscribe(this);
      joined = true;
    }

    @Override
    public void onSubscribe(Subscription subscription) {
      subscriber.onSubscribe(subscription);
    }

    @Override
    public void onNext(T item) {
      subscriber.onNext(item);
    }

    @Override
    public void onError(Throwable error) {
      subscriber.onError(error);
    }

    @Override
    public void onComplete() {
      if (joined) {
        subscriber.onComplete();
      } else {
        subscriber.onError(new IllegalStateException("RxJava has cut this window or group short,"
            + " because it was not subscribed to as it was emitted. Collect it in the chain, with"
            + " flatMapSingle(each -> each.toList()), and give the body the list."));
      }
    }
  }
}
