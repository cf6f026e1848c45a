package dev.loopbridge.internal.streams;

import dev.loopbridge.EventLoop;
import dev.loopbridge.Future;
import dev.loopbridge.internal.scheduler.Unchecked;
import dev.loopbridge.internal.task.FutureState;
import dev.loopbridge.internal.task.Loop;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * The way from the public types to what stands behind them. Those members are package-private, so
 * that they are no part of the API, and a lookup from inside the module reaches them.
 */
public final class Internals {
  private static final VarHandle STATE;
  private static final VarHandle LOOP;
  private static final MethodHandle NEW_FUTURE;

  static {
    try {
      MethodHandles.Lookup api =
          MethodHandles.privateLookupIn(Future.class, MethodHandles.lookup());
      STATE = api.findVarHandle(Future.class, "state", FutureState.class);
      LOOP = api.findVarHandle(EventLoop.class, "loop", Loop.class);
      NEW_FUTURE =
          api.findConstructor(Future.class, MethodType.methodType(void.class, FutureState.class));
    } catch (ReflectiveOperationException renamed) {
      throw new LinkageError("A member of the public types is missing", renamed);
    }
  }

  private Internals() {}

  static <T extends @Nullable Object> FutureState<T> stateOf(Future<T> future) {
    return Unchecked.cast((FutureState<?>) STATE.get(future));
  }

  static <T extends @Nullable Object> Future<T> futureOf(FutureState<T> state) {
    try {
      return Unchecked.cast((Future<?>) NEW_FUTURE.invokeExact(state));
    } catch (Throwable error) {
      throw Unchecked.rethrow(error);
    }
  }

  public static Loop loopOf(EventLoop loop) {
    return (Loop) LOOP.get(loop);
  }
}
