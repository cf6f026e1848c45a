package dev.loopbridge.internal.streams;

import dev.loopbridge.CancelledError;
import dev.loopbridge.internal.kernel.Cell;
import dev.loopbridge.internal.kernel.Place;
import dev.loopbridge.internal.kernel.Watcher;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Subscriber;

/** Shows a future to one subscriber. It owns nothing, so it cancels and discards nothing. */
final class ViewOutlet<T> extends Outlet<T> {
  private final Cell<? extends @Nullable T> cell;
  // The subscribing thread writes the first; whoever ends the view writes the second.
  private volatile @Nullable Watcher watcher;
  private volatile boolean over;

  ViewOutlet(Subscriber<? super T> subscriber, Host host, Cell<? extends @Nullable T> cell) {
    super(subscriber, host);
    this.cell = cell;
  }

  @Override
  void start() {
    boolean done = cell.isDone();
    watcher = done
        ? cell.holdForView(cell.loop, Place.ANYWHERE, () -> {})
        : cell.holdForView(cell.loop, Place.CALLBACK_THREAD, this::show);
    if (over) {
      letGo();
    } else if (done) {
      show();
    }
  }

  private void show() {
    if (cell.isSuccess()) {
      finish(cell.value(), null);
    } else {
      finish(null, cell.error());
    }
  }

  @Override
  void onDelivery() {
    cell.markRead();
    letGo();
  }

  @Override
  void stop() {
    letGo();
    finish(null, new CancelledError()); // Only to bring out a fault.
  }

  private void letGo() {
    over = true;
    Watcher added = watcher;
    if (added != null) {
      added.remove();
    }
  }

  /** The value stays unread, and so its owner's to discard. */
  @Override
  void discard(T item) {
    letGo();
  }
}
