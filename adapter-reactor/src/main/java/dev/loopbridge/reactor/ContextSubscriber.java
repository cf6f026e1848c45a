package dev.loopbridge.reactor;

import dev.loopbridge.internal.streams.SourceSubscriber;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.reactivestreams.Subscription;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Operators;
import reactor.util.context.Context;

/** Gives our subscriber its task's Context. Reactor would wrap a plain one, and lose that. */
final class ContextSubscriber<T> implements CoreSubscriber<T> {
  private static final boolean HAS_NETTY =
      canRead("io.netty.buffer.ByteBuf") && canRead("io.netty.util.internal.ThreadExecutorMap");

  private final Publisher<?> source;
  private final SourceSubscriber<T> subscriber;
  private final Context ofTask;
  // Any thread may fill it in, with an equal one. Many sources never ask.
  private volatile @Nullable Context context;
  // Signals only. Null until an item is reference-counted.
  private @Nullable NettyBuffers buffers;

  ContextSubscriber(Publisher<?> source, SourceSubscriber<T> subscriber) {
    this.source = source;
    this.subscriber = subscriber;
    this.ofTask = ContextHost.withThreadLocals(ContextHost.contextOf(subscriber.environment()));
    subscriber.setUnreadContext(true);
  }

  private static boolean canRead(String className) {
    try {
      Class<?> found = Class.forName(className, false, ContextSubscriber.class.getClassLoader());
      // It may be on the class path while this library is on the module path.
      ContextSubscriber.class.getModule().addReads(found.getModule());
      return true;
    } catch (ClassNotFoundException absent) {
      return false;
    }
  }

  @Override
  public Context currentContext() {
    Context full = context;
    if (full == null) {
      subscriber.setUnreadContext(false);
      Context hooked = subscriber.onDiscard() == null ? ofTask : withOwnHook();
      full = hooked.put(ContextHost.AWAITER, subscriber);
      context = full;
    }
    return full;
  }

  private Context withOwnHook() {
    return Operators.enableOnDiscard(ofTask, item -> {
      if (!subscriber.takeDiscarded(item)) {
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
    subscriber.onNext(HAS_NETTY && NettyBuffers.isCounted(item) ? buffers().keep(item) : item);
  }

  private NettyBuffers buffers() {
    if (buffers == null) {
      buffers = new NettyBuffers(source);
    }
    return buffers;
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
