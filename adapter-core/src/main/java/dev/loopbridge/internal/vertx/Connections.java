package dev.loopbridge.internal.vertx;

import static java.util.Objects.requireNonNullElse;

import io.netty.channel.Channel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The Vert.x connections of one of Netty's event loops. */
final class Connections {
  private Connections() {}

  /** Has a null for each channel that is no connection, or whose connection cannot be reached. */
  static Stream<@Nullable Object> of(Object eventLoop) {
    return registrationsOf(eventLoop).map(Connections::connectionOf);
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
