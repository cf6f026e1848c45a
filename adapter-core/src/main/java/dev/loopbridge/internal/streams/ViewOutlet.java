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
  // The subscribing thread writes; whoever stops this reads.
  private volatile @Nullable Watcher watcher;
  private volatile boolean stopped;

  ViewOutlet(Subscriber<? super T> subscriber, Host host, Cell<? extends @Nullable T> cell) {
    super(subscriber, host);
    this.cell = cell;
  }

  @Override
  void start() {
    if (cell.isDone()) {
      show();
      return;
    }
    Watcher added = cell.watch(cell.loop, Place.CALLBACK_THREAD, this::show);
    watcher = added;
    if (stopped) {
      added.remove();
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
  void onTaken() {
    cell.markRead();
  }

  @Override
  void stop() {
    stopped = true;
    Watcher added = watcher;
    if (added != null) {
      added.remove();
    }
    finish(null, new CancelledError());
  }

  @Override
  void discard(T item) {}
}
