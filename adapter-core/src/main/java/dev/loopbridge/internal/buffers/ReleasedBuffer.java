package dev.loopbridge.internal.buffers;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufHolder;
import io.netty.buffer.UnpooledByteBufAllocator;
import io.netty.buffer.UnpooledHeapByteBuf;

/**
 * Stands in for a buffer that arrives released. A pool uses that buffer again, and its reader would
 * then get somebody else's bytes instead of an error.
 */
final class ReleasedBuffer extends UnpooledHeapByteBuf {
  private ReleasedBuffer() {
    // Netty lets an empty buffer be read, released or not.
    super(UnpooledByteBufAllocator.DEFAULT, 1, 1);
    writerIndex(1);
  }

  static ByteBuf create() {
    ByteBuf standIn = new ReleasedBuffer();
    standIn.release();
    return standIn;
  }

  /** Returns a copy of {@code holder} with a stand-in as its content. */
  static ByteBufHolder in(ByteBufHolder holder) {
    ByteBufHolder standIn = holder.replace(new ReleasedBuffer());
    standIn.release();
    return standIn;
  }

  /** Throws once this is released, as its length is not the original's. */
  @Override
  public int readableBytes() {
    ensureAccessible();
    return super.readableBytes();
  }
}
