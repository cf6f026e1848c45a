package dev.loopbridge.internal.streams;

import dev.loopbridge.CancelledError;
import dev.loopbridge.internal.scheduler.RunOn;
import dev.loopbridge.internal.task.FutureState;
import dev.loopbridge.internal.task.Watcher;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Subscriber;

/** Shows a future to one subscriber. It owns nothing, so it cancels and discards nothing. */
final class ViewSubscription<T> extends BaseSubscription<T> {
  private final FutureState<? extends @Nullable T> future;
  // Each writer then reads the other field, so that one of the two removes the watcher.
  private volatile @Nullable Watcher watcher;
  private volatile boolean over;

  ViewSubscription(
      Subscriber<? super T> subscriber, Host host, FutureState<? extends @Nullable T> future) {
    super(subscriber, host);
    this.future = future;
  }

  @Override
  void start() {
    boolean done = future.isDone();
    watcher = done
        ? future.holdForView(future.loop, RunOn.ANY_THREAD, () -> {})
        : future.holdForView(future.loop, RunOn.CALLBACK_THREAD, this::show);
    if (over) {
      letGo();
    } else if (done) {
      show();
    }
  }

  private void show() {
    if (future.isSuccess()) {
      finish(future.value(), null);
    } else {
      finish(null, future.error());
    }
  }

  @Override
  void onDelivery() {
    future.markRead();
    letGo();
  }

  @Override
  void stop() {
    letGo();
    // The subscriber gets nothing, unless it has a fault to hear of.
    finish(null, new CancelledError());
  }

  private void letGo() {
    over = true;
    Watcher added = watcher;
    if (added != null) {
      added.remove();
    }
  }

  /** The value stays unread, so the future's owner discards it. */
  @Override
  void discard(T item) {
    letGo();
  }
}
