package dev.loopbridge.internal.connections;

import static java.util.Objects.requireNonNullElse;

import io.netty.channel.Channel;
import java.lang.ref.WeakReference;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The connections of a Vert.x event loop. One that cannot be reached is just not found. */
public final class Connections {
  /** By identity hash. A search of thousands of connections would be too slow for each request. */
  private static final ThreadLocal<Map<Integer, WeakReference<Object>>> FOUND_BEFORE =
      ThreadLocal.withInitial(HashMap::new);

  private Connections() {}

  /**
   * Returns a connection whose monitor this thread holds, if there is one.
   *
   * @param eventLoop Netty's, whose thread must be this one, or be waiting for it
   * @param hint the connection's identity hash. A wrong one only costs time.
   */
  public static @Nullable Object findLocked(Object eventLoop, int hint) {
    Map<Integer, WeakReference<Object>> foundBefore = FOUND_BEFORE.get();
    WeakReference<Object> hinted = foundBefore.get(hint);
    Object connection = hinted == null ? null : hinted.get();
    if (isLocked(connection)) {
      return connection;
    }
    foundBefore.values().removeIf(old -> old.refersTo(null));
    connection = registrationsOf(eventLoop)
        .map(Connections::connectionOf)
        .filter(Connections::isLocked)
        .findFirst()
        .orElse(null);
    if (connection != null) {
      foundBefore.put(System.identityHashCode(connection), new WeakReference<>(connection));
    }
    return connection;
  }

  private static boolean isLocked(@Nullable Object connection) {
    return connection != null && Thread.holdsLock(connection);
  }

  private static Stream<?> registrationsOf(Object eventLoop) {
    // Netty 4.2 keeps them in an IoHandler, and 4.1 in the event loop itself.
    Object owner = requireNonNullElse(Fields.read(eventLoop, "ioHandler"), eventLoop);
    Object table = Fields.read(owner, "selector", "registrations", "channels");
    if (table instanceof Selector nio) {
      return nio.keys().stream().map(SelectionKey::attachment);
    }
    return table instanceof Map<?, ?> byId ? byId.values().stream() : Stream.empty();
  }

  private static @Nullable Object connectionOf(@Nullable Object registration) {
    // Netty 4.1 registers the channel itself, and 4.2 an instance of the channel's inner class.
    Object channel = registration instanceof Channel
        ? registration
        : Fields.read(Fields.read(registration, "handle"), "this$0");
    // Vert.x gives its handler that name. The field is "connection" in the one for HTTP/2.
    return channel instanceof Channel found
        ? Fields.read(found.pipeline().get("handler"), "conn", "connection")
        : null;
  }
}
