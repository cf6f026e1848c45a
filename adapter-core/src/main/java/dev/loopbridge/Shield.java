package dev.loopbridge;

import dev.loopbridge.internal.kernel.Cell;
import dev.loopbridge.internal.kernel.Place;
import dev.loopbridge.internal.kernel.Watcher;
import org.jspecify.annotations.Nullable;

/** A future that mirrors another, and can be cancelled without it. */
final class Shield<T extends @Nullable Object> extends Cell<T> {
  private final Cell<T> inner;
  private final boolean isPrivate;
  private final Watcher watcher;

  private Shield(Caller caller, Cell<T> inner, boolean isPrivate) {
    super(caller.loop(), caller.ledger());
    this.inner = inner;
    this.isPrivate = isPrivate;
    // The caller holds the baton, so the action cannot run before this constructor returns.
    this.watcher = inner.watch(loop, Place.ANYWHERE, this::mirror);
  }

  static <T extends @Nullable Object> Future<T> of(Awaitable<T> operand) {
    Caller caller = Caller.of("shield()");
    Future<T> inner = operand instanceof Future<T> future ? future : caller.startUnowned(operand);
    if (inner.isDone()) {
      return inner;
    }
    if (caller.fiber() != null) {
      inner.cell.free(caller.fiber());
    }
    return new Future<>(new Shield<>(caller, inner.cell, inner != operand));
  }

  private void mirror() {
    if (inner.isCancelled()) {
      cancel();
    } else if (inner.isSuccess()) {
      complete(inner.value());
    } else if (fail(inner.error())) {
      inner.markRead();
    } else if (isPrivate) {
      inner.abandon(ledger());
    }
  }

  @Override
  protected void onDone() {
    if (isCancelled() && !isPrivate) {
      inner.orphan();
      watcher.remove();
    }
  }

  @Override
  public void markRead() {
    super.markRead();
    if (isSuccess()) {
      inner.markRead();
    }
  }

  @Override
  public boolean isFromPublisher() {
    return inner.isFromPublisher();
  }

  @Override
  public String describe() {
    return inner.describe() + ", shielded";
  }
}
