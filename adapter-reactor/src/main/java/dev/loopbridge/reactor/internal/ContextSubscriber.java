package dev.loopbridge.reactor.internal;

import dev.loopbridge.internal.buffers.Buffers;
import dev.loopbridge.internal.streams.RxWindows;
import dev.loopbridge.internal.streams.SourceSubscriber;
import dev.loopbridge.internal.task.Environment;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.reactivestreams.Subscription;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Operators;
import reactor.util.context.Context;

/** Gives our subscriber its task's Context. Reactor would wrap a plain one, and lose that. */
public class ContextSubscriber<T> implements CoreSubscriber<T> {
  /** The key under which an await lets the builders above it find it. */
  public static final Object AWAITER = SourceSubscriber.class;

  private final Publisher<? extends T> source;
  private final SourceSubscriber<T> subscriber;
  private final Context ofTask;
  // Any thread may fill it in, with an equal one. Many sources never ask.
  private volatile @Nullable Context context;
  // Signals only.
  private boolean hasSentABuffer;
  // Signals only. The class of the last item that needed no special care.
  private @Nullable Class<?> plainType;

  public ContextSubscriber(
      Publisher<? extends T> source, SourceSubscriber<T> subscriber, Context ofTask) {
    this.source = source;
    this.subscriber = subscriber;
    this.ofTask = ofTask;
    subscriber.setUnreadContext(true);
  }

  public void subscribe() {
    source.subscribe(this);
  }

  @Override
  public Context currentContext() {
    Context full = context;
    if (full == null) {
      subscriber.setUnreadContext(false);
      full = withOwnEntries(needsOwnHook() ? withOwnHook() : ofTask);
      context = full;
    }
    return full;
  }

  /** Adds what lets the builders upstream find this await. */
  protected Context withOwnEntries(Context base) {
    return base.put(AWAITER, subscriber);
  }

  /** A stream's repeated discards must not reach the task's hook either. */
  private boolean needsOwnHook() {
    Environment environment = subscriber.environment();
    return subscriber.wantsUpstreamDiscards()
        || (!(source instanceof Mono) && environment != null && environment.discardHook() != null);
  }

  private Context withOwnHook() {
    return Operators.enableOnDiscard(ofTask, item -> {
      if (!subscriber.isRepeatedDiscard(item) && !subscriber.takeDiscarded(item)) {
        Operators.onDiscard(item, ofTask);
      }
    });
  }

  @Override
  public void onSubscribe(Subscription subscription) {
    subscriber.onSubscribe(subscription);
  }

  @Override
  public void onNext(T item) {
    if (item == null || item.getClass() == plainType) {
      subscriber.onNext(item);
    } else if (!hasSentABuffer && Buffers.mayHoldABuffer(item)) {
      hasSentABuffer = true;
      subscriber.expectNettyItems(ChainOwnership.of(source));
      subscriber.onNext(item);
    } else if (item instanceof Publisher && RxWindows.isOne(item)) {
      subscriber.stop(RxWindows.tooLateForATask());
    } else {
      plainType = item.getClass();
      subscriber.onNext(item);
    }
  }

  @Override
  public void onError(Throwable error) {
    subscriber.onError(error);
  }

  @Override
  public void onComplete() {
    subscriber.onComplete();
  }
}
