package dev.loopbridge.internal.vertx;

import java.lang.ref.WeakReference;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The objects of Vert.x's whose monitors can be lent: open connections, and those periodic streams of
 * Vert.x 4.5 that are still ticking. One that cannot be reached is just not found.
 */
public final class VertxMonitors {
  private static final String STREAM_CLASS = "io.vertx.core.impl.VertxImpl$TimeoutStreamImpl";

  /** By identity hash. A search of thousands of connections would be too slow for each request. */
  private static final ThreadLocal<Map<Integer, WeakReference<Object>>> FOUND_BEFORE =
      ThreadLocal.withInitial(HashMap::new);

  private VertxMonitors() {}

  /**
   * Returns such an object whose monitor this thread holds, if there is one.
   *
   * @param eventLoop Netty's, whose thread must be this one, or be waiting for it
   * @param hint the object's identity hash. A wrong one only costs time.
   * @param className the object's class, if that is known
   */
  public static @Nullable Object findHeld(
      Object vertx, Object eventLoop, int hint, @Nullable String className) {
    Map<Integer, WeakReference<Object>> foundBefore = FOUND_BEFORE.get();
    WeakReference<Object> hinted = foundBefore.get(hint);
    Object monitor = hinted == null ? null : hinted.get();
    if (isHeld(monitor)) {
      return monitor;
    }
    foundBefore.values().removeIf(old -> old.refersTo(null));
    monitor = search(vertx, eventLoop, className == null || className.equals(STREAM_CLASS));
    if (monitor != null) {
      foundBefore.put(System.identityHashCode(monitor), new WeakReference<>(monitor));
    }
    return monitor;
  }

  private static @Nullable Object search(Object vertx, Object eventLoop, boolean mayBeStream) {
    try {
      return Stream.concat(
              Connections.of(eventLoop), mayBeStream ? periodicStreamsOf(vertx) : Stream.empty())
          .filter(VertxMonitors::isHeld)
          .findFirst()
          .orElse(null);
    } catch (RuntimeException tableChanged) {
      return null; // An event loop that has stopped waiting for this thread can change its table.
    }
  }

  /** Leaves out all other timers, whose handlers are the user's own objects. */
  private static Stream<@Nullable Object> periodicStreamsOf(Object vertx) {
    return Fields.read(vertx, "timeouts") instanceof Map<?, ?> timers
        ? timers.values().stream()
            .<@Nullable Object>map(timer -> Fields.read(timer, "handler"))
            .filter(handler -> handler != null && handler.getClass().getName().equals(STREAM_CLASS))
        : Stream.empty();
  }

  private static boolean isHeld(@Nullable Object monitor) {
    return monitor != null && Thread.holdsLock(monitor);
  }
}
