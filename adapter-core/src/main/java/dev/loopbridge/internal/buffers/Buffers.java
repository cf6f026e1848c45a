package dev.loopbridge.internal.buffers;

import static dev.loopbridge.internal.scheduler.OptionalClass.isPresent;

import io.netty.handler.codec.http.multipart.HttpData;
import io.netty.util.AbstractReferenceCounted;
import io.netty.util.ReferenceCounted;
import io.netty.util.internal.ThreadExecutorMap;
import java.nio.ByteBuffer;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import org.springframework.core.io.buffer.NettyDataBuffer;
import org.springframework.http.codec.multipart.PartEvent;
import org.springframework.web.reactive.socket.WebSocketMessage;

/** Tells which items hold a buffer. It works whichever of Netty and Spring are absent. */
public final class Buffers {
  private static final boolean NETTY =
      isPresent("io.netty.util.internal.ThreadExecutorMap") && isPresent("io.netty.buffer.ByteBuf");
  private static final boolean NETTY_HTTP =
      NETTY && isPresent("io.netty.handler.codec.http.multipart.HttpData");
  private static final boolean SPRING =
      NETTY && isPresent("org.springframework.core.io.buffer.NettyDataBuffer");
  private static final boolean SPRING_WEB =
      SPRING && isPresent("org.springframework.http.codec.multipart.PartEvent");
  private static final boolean WEBFLUX =
      SPRING && isPresent("org.springframework.web.reactive.socket.WebSocketMessage");

  private Buffers() {}

  /** Returns whether {@code item} is of a type that can hold memory from one of Netty's pools. */
  public static boolean mayHoldABuffer(Object item) {
    return NETTY
        && (item instanceof ByteBuffer
            || item instanceof ReferenceCounted
            || isDataBuffer(item)
            || isWebSocketMessage(item)
            || isPartEvent(item));
  }

  public static boolean isPartEvent(Object item) {
    return SPRING_WEB && item instanceof PartEvent;
  }

  /** Returns whether {@code item} is a part of a form, as from {@code receiveForm()}. */
  public static boolean isFormPart(Object item) {
    // Most items fail the test for a class, which is much quicker than that for an interface.
    return NETTY_HTTP && item instanceof AbstractReferenceCounted && item instanceof HttpData;
  }

  /** Returns the reference count of an item for which {@link #isFormPart} is true. */
  public static int countOf(Object formPart) {
    return ((ReferenceCounted) formPart).refCnt();
  }

  /** Returns the event loop of Netty's that this thread runs, if any. */
  static @Nullable Executor currentEventLoop() {
    return NETTY ? ThreadExecutorMap.currentExecutor() : null;
  }

  static boolean isDataBuffer(Object item) {
    return SPRING && item instanceof NettyDataBuffer;
  }

  /** A subclass is left out, as it could not be copied. */
  static boolean isWebSocketMessage(Object item) {
    return WEBFLUX && item.getClass() == WebSocketMessage.class;
  }
}
