package dev.loopbridge.internal.scheduler;

import static java.lang.invoke.MethodType.methodType;

import dev.loopbridge.internal.vertx.VertxMonitors;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Map;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * An event-loop context of Vert.x. Vert.x is optional, and the interface that runs code in a context
 * has moved between its versions 4 and 5, so this reaches it through method handles.
 */
public final class VertxContext {
  private static final @Nullable Api API = Api.find();

  final VisitSpins spins = VisitSpins.ofThisEventLoop();
  private final Api api;
  private final Object context;
  private final Executor eventLoop;
  private final Thread thread = Thread.currentThread();

  private VertxContext(Api api, Object context) throws Throwable {
    this.api = api;
    this.context = context;
    this.eventLoop = (Executor) api.eventLoop.invokeExact(context);
  }

  /** Returns the context whose handler is running, if this is that context's event-loop thread. */
  public static @Nullable VertxContext ofThisThread() {
    if (API == null || !isOnAnEventLoop()) {
      return null;
    }
    try {
      Object context = API.current.invokeExact();
      return context != null
              && (boolean) API.isEventLoopContext.invokeExact(context)
              && (boolean) API.inThread.invokeExact(context)
          ? new VertxContext(API, context)
          : null;
    } catch (Throwable error) {
      throw Unchecked.rethrow(error);
    }
  }

  static boolean isOnAnEventLoop() {
    try {
      return API != null && (boolean) API.isOnEventLoopThread.invokeExact();
    } catch (Throwable error) {
      throw Unchecked.rethrow(error);
    }
  }

  /** Returns the event-loop thread, which other contexts may share. */
  Thread thread() {
    return thread;
  }

  /**
   * Returns the object of Vert.x's whose monitor this thread holds, unless it is seen to hold a second
   * monitor. Another thread could enter the lent one and then wait for the second, so that neither
   * would ever go on.
   */
  @Nullable
  Object monitorToLend() {
    Map<Integer, String> held = Monitors.held();
    if (held != null && held.size() != 1) {
      return null;
    }
    int hint = held == null ? 0 : held.keySet().iterator().next();
    String className = held == null ? null : held.get(hint);
    try {
      return VertxMonitors.findHeld(api.owner.invokeExact(context), eventLoop, hint, className);
    } catch (Throwable error) {
      throw Unchecked.rethrow(error);
    }
  }

  /**
   * Queues {@code task} as a handler of this context.
   *
   * @throws RejectedExecutionException if Vert.x has been closed
   */
  void execute(Runnable task) {
    eventLoop.execute(() -> dispatch(task));
  }

  /** Runs {@code work} on the current thread, with this as {@code Vertx.currentContext()}. */
  void dispatch(Runnable work) {
    try {
      api.dispatch.invokeExact(context, work);
    } catch (Throwable error) {
      throw Unchecked.rethrow(error);
    }
  }

  private record Api(
      MethodHandle isOnEventLoopThread,
      MethodHandle current,
      MethodHandle isEventLoopContext,
      MethodHandle inThread,
      MethodHandle owner,
      MethodHandle eventLoop,
      MethodHandle dispatch) {

    /** Returns null if Vert.x is absent, or is a version that we do not support. */
    static @Nullable Api find() {
      // Vert.x brings Netty. Asking for its class lets this module read Netty's, for VertxMonitors.
      if (!OptionalClass.isPresent("io.vertx.core.Context")
          || !OptionalClass.isPresent("io.netty.channel.Channel")) {
        return null;
      }
      try {
        boolean isVertx5 = OptionalClass.isPresent("io.vertx.core.internal.ContextInternal");
        return of(load(isVertx5 ? "internal.ContextInternal" : "impl.ContextInternal"));
      } catch (ReflectiveOperationException unsupported) {
        Log.warn(
            "This version of Vert.x is not supported, so a body can overlap the handlers of its context. Use Vert.x 4.5 or 5.",
            unsupported);
        return null;
      }
    }

    private static Api of(Class<?> internal) throws ReflectiveOperationException {
      return new Api(
          method(load("Context"), "isOnEventLoopThread", methodType(boolean.class)),
          method(load("Vertx"), "currentContext", methodType(Object.class)),
          method(internal, "isEventLoopContext", methodType(boolean.class, Object.class)),
          method(internal, "inThread", methodType(boolean.class, Object.class)),
          method(load("Context"), "owner", methodType(Object.class, Object.class)),
          method(internal, "nettyEventLoop", methodType(Executor.class, Object.class)),
          method(
              internal,
              "dispatch",
              methodType(void.class, Object.class, Runnable.class),
              Runnable.class));
    }

    private static Class<?> load(String name) throws ClassNotFoundException {
      return Class.forName("io.vertx.core." + name, false, Api.class.getClassLoader());
    }

    private static MethodHandle method(
        Class<?> owner, String name, MethodType calledAs, Class<?>... parameters)
        throws ReflectiveOperationException {
      return MethodHandles.publicLookup()
          .unreflect(owner.getMethod(name, parameters))
          .asType(calledAs);
    }
  }
}
