package dev.loopbridge;

import dev.loopbridge.internal.diagnostics.Watchdog;
import dev.loopbridge.internal.task.FutureState;
import dev.loopbridge.internal.task.Loop;
import dev.loopbridge.internal.task.PublicTypes;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/** This package as the internal ones see it. */
final class PublicPackage extends PublicTypes {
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
  public FutureState<?> stateOf(Object future) {
    return ((Future<?>) future).state;
  }

  @Override
  public Object futureOf(FutureState<?> state) {
    return new Future<>(state);
  }

  @Override
  public Loop loopOf(Object eventLoop) {
    return ((EventLoop) eventLoop).loop;
  }

  @Override
  public void onLoopLive() {
    Watchdog.ensureOnDuty();
  }
}
