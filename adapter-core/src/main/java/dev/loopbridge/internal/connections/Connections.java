package dev.loopbridge.internal.connections;

import static java.util.Objects.requireNonNullElse;

import io.netty.channel.Channel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The connections of a Vert.x event loop. One that cannot be reached is just not found. */
public final class Connections {
  private Connections() {}

  /**
   * Returns a connection whose monitor this thread holds, if there is one. It may look at them all.
   *
   * @param eventLoop Netty's, whose thread must be this one, or be waiting for it
   */
  public static @Nullable Object findLocked(Object eventLoop) {
    for (Object registration : registrationsOf(eventLoop).toList()) {
      if (channelOf(registration) instanceof Channel channel) {
        Object connection = lockedConnectionOf(channel);
        if (connection != null) {
          LastRead.follow(channel);
          return connection;
        }
      }
    }
    return null;
  }

  /** As {@link #findLocked}, but quick. It sees only a connection that was found before, as it is read. */
  public static @Nullable Object findLockedAgain() {
    Channel channel = LastRead.channel();
    return channel == null ? null : lockedConnectionOf(channel);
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

  /** Netty 4.1 registers the channel itself, and 4.2 an instance of the channel's inner class. */
  private static @Nullable Object channelOf(@Nullable Object registration) {
    return registration instanceof Channel
        ? registration
        : Fields.read(Fields.read(registration, "handle"), "this$0");
  }

  private static @Nullable Object lockedConnectionOf(Channel channel) {
    // Vert.x gives its handler that name. The field is "connection" in the one for HTTP/2.
    Object connection = Fields.read(channel.pipeline().get("handler"), "conn", "connection");
    return connection != null && Thread.holdsLock(connection) ? connection : null;
  }
}
