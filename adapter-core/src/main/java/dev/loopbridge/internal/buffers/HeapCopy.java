package dev.loopbridge.internal.buffers;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.CompositeByteBuf;
import io.netty.buffer.UnpooledByteBufAllocator;
import io.netty.buffer.UnpooledHeapByteBuf;

/** A copy of a buffer, in an array that belongs to no pool. It need not be released. */
final class HeapCopy extends UnpooledHeapByteBuf {
  private final Runnable onRelease;

  private HeapCopy(ByteBuf original, Runnable onRelease) {
    super(UnpooledByteBufAllocator.DEFAULT, original.writerIndex(), original.maxCapacity());
    this.onRelease = onRelease;
    writeBytes(original, 0, original.writerIndex());
  }

  /** Returns a copy, which is composite if {@code original} is. Freeing it runs {@code onRelease}. */
  static ByteBuf of(ByteBuf original, Runnable onRelease) {
    ByteBuf copy = new HeapCopy(original, onRelease);
    if (original instanceof CompositeByteBuf composite) {
      copy = new CompositeByteBuf(copy.alloc(), false, composite.maxNumComponents())
          .addComponent(true, copy);
    }
    return copy.readerIndex(original.readerIndex());
  }

  @Override
  protected void deallocate() {
    super.deallocate();
    onRelease.run();
  }
}
