package dev.loopbridge.reactor;

import dev.loopbridge.internal.scheduler.Unchecked;
import dev.loopbridge.internal.streams.Builder;
import dev.loopbridge.internal.streams.Connector;
import dev.loopbridge.internal.streams.Host;
import dev.loopbridge.internal.streams.RxWindows;
import dev.loopbridge.internal.streams.SourceSubscriber;
import dev.loopbridge.internal.task.TaskState;
import dev.loopbridge.reactor.internal.ContextSubscriber;
import dev.loopbridge.reactor.internal.Relay;
import dev.loopbridge.reactor.internal.transaction.Participant;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.reactivestreams.Subscriber;
import org.reactivestreams.Subscription;
import reactor.core.CorePublisher;
import reactor.core.Exceptions;
import reactor.core.Fuseable;
import reactor.core.publisher.Mono;
import reactor.util.context.Context;

/** How a task subscribes to Reactor's sources, and to any other {@code Publisher}. */
enum ReactorConnector implements Connector {
  INSTANCE;

  @Override
  public <T> void connect(Publisher<? extends T> source, SourceSubscriber<T> subscriber) {
    if (source instanceof Fuseable.ScalarCallable<?> scalar && source instanceof Mono) {
      signal(Unchecked.<Callable<@Nullable T>>cast(scalar), subscriber);
    } else {
      boolean window = !(source instanceof CorePublisher) && RxWindows.isOne(source);
      subscriberFor(window ? RxWindows.wholeOrFailing(source) : source, subscriber)
          .subscribe();
    }
  }

  private static <T> ContextSubscriber<T> subscriberFor(
      Publisher<? extends T> source, SourceSubscriber<T> subscriber) {
    Context context = ContextHost.withThreadLocals(ContextHost.contextOf(subscriber.environment()));
    Participant participant = ContextHost.participantOf(subscriber.environment());
    return participant == null
        ? new ContextSubscriber<>(source, subscriber, context)
        : participant.subscriberFor(source, subscriber, context);
  }

  /** A constant needs no subscription, as in Reactor's own {@code flatMap}. */
  private static <T> void signal(Callable<@Nullable T> constant, Subscriber<T> subscriber) {
    T value;
    try {
      value = constant.call();
    } catch (Throwable error) {
      subscriber.onError(Exceptions.unwrap(error));
      return;
    }
    if (value != null) {
      subscriber.onNext(value);
    }
    subscriber.onComplete();
  }

  @Override
  public boolean allowsCancelAtAnyTime(Subscription subscription) {
    if (subscription instanceof Relay relay) {
      return allowsCancelAtAnyTime(relay.upstream());
    }
    return subscription.getClass().getName().startsWith("reactor.core.");
  }

  @Override
  public boolean hasContext() {
    return true;
  }

  @Override
  public boolean cancelsWithoutLoss() {
    return true;
  }

  @Override
  public boolean signalsInStep() {
    return false;
  }

  @Override
  public <T> @Nullable Builder<T> builderOf(Publisher<? extends T> source) {
    return Unchecked.cast(CoroutineMono.builderOf(source));
  }

  @Override
  public Host hostFor(TaskState<?> caller) {
    return ContextHost.inside(caller.environment());
  }
}
