package dev.loopbridge;

import dev.loopbridge.internal.kernel.Cell;
import dev.loopbridge.internal.kernel.Loop;
import dev.loopbridge.internal.kernel.Model;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/** This package as the internal ones see it. */
final class PublicModel implements Model {
  static final Model INSTANCE = new PublicModel();

  private PublicModel() {}

  @Override
  public Error newCancelledError() {
    return new CancelledError();
  }

  @Override
  public boolean isCancelledError(@Nullable Throwable error) {
    return error instanceof CancelledError;
  }

  @Override
  public Throwable outward(Throwable error) {
    if (!(error instanceof CancelledError)) {
      return error;
    }
    CancellationException cancellation = new CancellationException("The work was cancelled.");
    cancellation.initCause(error);
    return cancellation;
  }

  @Override
  public <T extends @Nullable Object> Callable<T> carryThreadLocals(Callable<T> body) {
    return ThreadLocals.carry(body);
  }

  @Override
  public <T extends @Nullable Object> Callable<T> withThreadLocalsFrom(
      Object context, Callable<T> body) {
    return ThreadLocals.setFrom(context, body);
  }

  @Override
  public <C> C addThreadLocalsTo(C context) {
    return ThreadLocals.addTo(context);
  }

  @Override
  public Cell<?> cellOf(Object future) {
    return ((Future<?>) future).cell;
  }

  @Override
  public Object futureOf(Cell<?> cell) {
    return new Future<>(cell);
  }

  @Override
  public Loop loopOf(Object eventLoop) {
    return ((EventLoop) eventLoop).loop;
  }
}
