package dev.loopbridge.internal.buffers;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufHolder;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.core.io.buffer.NettyDataBuffer;
import org.springframework.web.reactive.socket.WebSocketMessage;

/**
 * Puts copies of Netty's buffers into Spring's wrappers. Each method returns null if the item needs no
 * copy. Spring's types stay out of the signatures, so that callers load without Spring.
 */
final class SpringCopies {
  private SpringCopies() {}

  /**
   * Spring retains the chunks of an HTTP body, which are slices, so a slice is not copied. It does not
   * retain the payload of a WebSocket message, which is a buffer of its own.
   */
  static @Nullable Object ofDataBuffer(Object item, Function<ByteBuf, @Nullable ByteBuf> copier) {
    NettyDataBuffer data = (NettyDataBuffer) item;
    ByteBuf buffer = data.getNativeBuffer();
    ByteBuf copy = buffer.refCnt() > 0 && Slices.isSlice(buffer) ? null : copier.apply(buffer);
    return copy == null ? null : data.factory().wrap(copy);
  }

  static @Nullable Object ofMessage(Object item, Function<ByteBuf, @Nullable ByteBuf> copier) {
    WebSocketMessage message = (WebSocketMessage) item;
    if (!(message.getPayload() instanceof NettyDataBuffer payload)) {
      return null;
    }
    ByteBuf copy = copier.apply(payload.getNativeBuffer());
    if (copy == null) {
      return null;
    }
    // Spring sends a message's frame if it has one, so the frame must hold the copy too.
    Object frame = message.getNativeMessage();
    return new WebSocketMessage(
        message.getType(),
        payload.factory().wrap(copy),
        frame instanceof ByteBufHolder holder ? holder.replace(copy) : frame);
  }
}
