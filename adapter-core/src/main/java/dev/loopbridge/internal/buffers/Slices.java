package dev.loopbridge.internal.buffers;

import io.netty.buffer.AbstractByteBuf;
import io.netty.buffer.AbstractReferenceCountedByteBuf;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.CompositeByteBuf;

/** Tells how a buffer is related to others. */
final class Slices {
  private Slices() {}

  /** Returns whether {@code buffer} shows the memory of another buffer. */
  static boolean isSlice(ByteBuf buffer) {
    ByteBuf bare = withoutWrappers(buffer);
    return !(bare instanceof CompositeByteBuf) && bare.unwrap() != null;
  }

  /**
   * Returns whether {@code buffer} counts its references itself. A retained slice does so in Netty
   * 4.1's default allocator. In that of 4.2 it uses the count of the buffer that it was cut from.
   */
  static boolean hasOwnCount(ByteBuf buffer) {
    return withoutWrappers(buffer) instanceof AbstractReferenceCountedByteBuf;
  }

  /** Leak detection wraps some buffers. Unlike a buffer or a slice, a wrapper is no AbstractByteBuf. */
  private static ByteBuf withoutWrappers(ByteBuf buffer) {
    ByteBuf wrapped = buffer instanceof AbstractByteBuf ? null : buffer.unwrap();
    return wrapped == null ? buffer : withoutWrappers(wrapped);
  }
}
