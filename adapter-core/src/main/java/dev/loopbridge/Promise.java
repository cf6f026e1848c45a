package dev.loopbridge;

import static java.util.Objects.requireNonNull;

import dev.loopbridge.internal.scheduler.Headroom;
import dev.loopbridge.internal.task.FutureState;
import org.jspecify.annotations.Nullable;

/**
 * A future that you settle yourself, from any thread: the way to await a callback API. Get one from
 * {@link EventLoop#createFuture}.
 *
 * @param <T> the value
 */
public final class Promise<T extends @Nullable Object> extends Future<T> {
  Promise(FutureState<T> state) {
    super(state);
  }

  /** Gives this future its value, and returns false if it was already done. */
  public boolean complete(T value) {
    Headroom.ensure();
    return state.complete(value);
  }

  /** Fails this future, and returns false if it was already done. */
  public boolean fail(Throwable error) {
    requireNonNull(error, "error");
    Headroom.ensure();
    return state.fail(error);
  }
}
