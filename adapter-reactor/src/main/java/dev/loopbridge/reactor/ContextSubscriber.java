package dev.loopbridge.reactor;

import dev.loopbridge.internal.kernel.Unchecked;
import dev.loopbridge.internal.streams.Environment;
import dev.loopbridge.internal.streams.Internals;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.reactivestreams.Subscriber;
import org.reactivestreams.Subscription;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Operators;
import reactor.util.context.Context;

/** Gives an inlet its task's Context. Reactor would wrap a plain subscriber, and lose that. */
record ContextSubscriber<T>(Subscriber<T> inlet, Context currentContext)
    implements CoreSubscriber<T> {
  static <T> void connect(
      Publisher<? extends T> source,
      Subscriber<T> inlet,
      @Nullable Environment environment,
      @Nullable Consumer<? super T> onDiscard) {
    Context context = Internals.MODEL.addThreadLocalsTo(ContextHost.contextOf(environment));
    source.subscribe(
        new ContextSubscriber<>(inlet, onDiscard == null ? context : with(onDiscard, context)));
  }

  /** Operators upstream discard items of any type, and erasure leaves one way to tell ours. */
  private static <T> Context with(Consumer<? super T> onDiscard, Context context) {
    return Operators.enableOnDiscard(context, item -> {
      try {
        onDiscard.accept(Unchecked.<T>cast(item));
      } catch (ClassCastException otherType) {
        Operators.onDiscard(item, context);
      }
    });
  }

  @Override
  public void onSubscribe(Subscription subscription) {
    inlet.onSubscribe(subscription);
  }

  @Override
  public void onNext(T item) {
    inlet.onNext(item);
  }

  @Override
  public void onError(Throwable error) {
    inlet.onError(error);
  }

  @Override
  public void onComplete() {
    inlet.onComplete();
  }
}
