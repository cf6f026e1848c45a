package dev.loopbridge.reactor.internal.netty;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufHolder;
import io.netty.buffer.CompositeByteBuf;
import io.netty.buffer.EmptyByteBuf;
import io.netty.buffer.UnpooledByteBufAllocator;
import io.netty.buffer.UnpooledHeapByteBuf;
import io.netty.util.ReferenceCounted;
import java.lang.reflect.Modifier;
import org.jspecify.annotations.Nullable;

/** A copy of a buffer, in an array that belongs to no pool: not to release it is no leak. */
final class HeapCopy extends UnpooledHeapByteBuf {
  /** The parts of a form, whose content may be a file that it would block to read. */
  private static final String FORM_DATA = "io.netty.handler.codec.http.multipart";

  private final @Nullable Runnable onRelease;

  private HeapCopy(ByteBuf original, @Nullable Runnable onRelease) {
    super(UnpooledByteBufAllocator.DEFAULT, original.writerIndex(), original.maxCapacity());
    this.onRelease = onRelease;
    writeBytes(original, 0, original.writerIndex());
    readerIndex(original.readerIndex());
  }

  /**
   * Returns a copy that can stand for {@code item}, or null if there is none. Its last release runs
   * {@code onRelease}.
   */
  static @Nullable ReferenceCounted of(ReferenceCounted item, @Nullable Runnable onRelease) {
    if (item instanceof ByteBuf buffer) {
      return ofBuffer(buffer, onRelease);
    }
    if (item instanceof ByteBufHolder holder
        && !item.getClass().getPackageName().equals(FORM_DATA)) {
      ByteBuf content = ofBuffer(holder.content(), onRelease);
      ByteBufHolder copy = content == null ? null : holder.replace(content);
      return copy != null && hasTheTypesOf(item, copy) ? copy : null;
    }
    return null;
  }

  private static @Nullable ByteBuf ofBuffer(ByteBuf buffer, @Nullable Runnable onRelease) {
    if (buffer instanceof EmptyByteBuf || buffer.refCnt() == 0) {
      return null;
    }
    HeapCopy copy = new HeapCopy(buffer, onRelease);
    if (!(buffer instanceof CompositeByteBuf composite)) {
      return copy;
    }
    return new CompositeByteBuf(copy.alloc(), false, composite.maxNumComponents())
        .addComponent(true, copy.readerIndex(0))
        .readerIndex(buffer.readerIndex());
  }

  /** Netty's own hidden classes are replaced by public ones; a user's may lose its type. */
  private static boolean hasTheTypesOf(Object item, Object copy) {
    Class<?> type = item.getClass();
    return type.isInstance(copy)
        || (type.getName().startsWith("io.netty.") && !Modifier.isPublic(type.getModifiers()));
  }

  @Override
  protected void deallocate() {
    super.deallocate();
    if (onRelease != null) {
      onRelease.run();
    }
  }
}
