package dev.loopbridge.rxjava;

import dev.loopbridge.internal.scheduler.Unchecked;
import dev.loopbridge.internal.streams.Builder;
import dev.loopbridge.internal.streams.Connector;
import dev.loopbridge.internal.streams.Host;
import dev.loopbridge.internal.streams.SourceSubscriber;
import dev.loopbridge.internal.task.TaskState;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.reactivestreams.Subscription;

/** How a task subscribes to RxJava's sources, which have no Context or discard hook to be given. */
enum RxConnector implements Connector {
  INSTANCE;

  @Override
  public <T> void connect(Publisher<? extends T> source, SourceSubscriber<T> subscriber) {
    source.subscribe(subscriber);
  }

  @Override
  public boolean allowsCancelAtAnyTime(Subscription subscription) {
    return subscription instanceof SourceObserver
        || subscription.getClass().getName().startsWith("io.reactivex.rxjava3.");
  }

  @Override
  public boolean hasContext() {
    return false;
  }

  @Override
  public boolean cancelsWithoutLoss() {
    return false;
  }

  @Override
  public boolean signalsInStep() {
    return true;
  }

  @Override
  public <T> @Nullable Builder<T> builderOf(Publisher<? extends T> source) {
    return source instanceof RxSource<?, ?> rx
            && rx.source() instanceof OneValue.FromOrigin ours
            && ours.origin() instanceof Builder<?> builder
        ? Unchecked.cast(builder)
        : null;
  }

  @Override
  public Host hostFor(TaskState<?> caller) {
    return new RxHost(caller.environment(), null, true);
  }
}
