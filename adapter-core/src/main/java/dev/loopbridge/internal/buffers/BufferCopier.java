package dev.loopbridge.internal.buffers;

import dev.loopbridge.internal.scheduler.Unchecked;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufHolder;
import io.netty.buffer.CompositeByteBuf;
import io.netty.buffer.EmptyByteBuf;
import io.netty.util.ReferenceCounted;
import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * Copies the buffers that one subscription receives on Netty's event loops.
 *
 * <p>Retaining a lent buffer would not do, as no moment is right for releasing it: the reader may keep
 * the buffer, return it or pass it to another task. A copy on the heap needs no release.
 */
public final class BufferCopier {
  private final Ownership ownership;
  private final OriginalReleaser releaser = new OriginalReleaser();

  public BufferCopier(Ownership ownership) {
    this.ownership = ownership;
  }

  /**
   * Returns what the reader gets for {@code item}: a copy, or the item itself if it needs none or
   * cannot be copied. Call this inside the {@code onNext} that delivers the item.
   */
  public <T> T copyIfLent(T item) {
    Object copy = copyOf(item, ownership == Ownership.RETAINED ? null : Buffers.currentEventLoop());
    return copy == null ? item : Unchecked.cast(copy);
  }

  /** Takes the event loop that may be lending the item, if any. */
  private @Nullable Object copyOf(Object item, @Nullable Executor loop) {
    if (item instanceof ByteBuffer view) {
      return loop != null && mayBeLent(view) ? copyOfView(view) : null;
    }
    if (item instanceof ByteBuf buffer) {
      return copyOfBuffer(buffer, buffer, loop);
    }
    if (item instanceof ByteBufHolder holder) {
      return copyOfHolder(holder, loop);
    }
    if (Buffers.isDataBuffer(item)) {
      return SpringCopies.ofDataBuffer(item, buffer -> copyOfBuffer(buffer, buffer, loop));
    }
    if (Buffers.isWebSocketMessage(item)) {
      return SpringCopies.ofMessage(item, buffer -> copyOfBuffer(buffer, buffer, loop));
    }
    return null;
  }

  /** A pool lends parts of its arrays and of its direct buffers, and never a mapped file. */
  private static boolean mayBeLent(ByteBuffer view) {
    boolean isWholeArray =
        view.hasArray() && view.arrayOffset() == 0 && view.array().length == view.capacity();
    return view.capacity() > 0 && !isWholeArray && !MappedFiles.isOne(view);
  }

  private static ByteBuffer copyOfView(ByteBuffer view) {
    ByteBuffer copy = ByteBuffer.allocate(view.capacity())
        .put(view.duplicate().clear())
        .limit(view.limit())
        .position(view.position());
    return (view.isReadOnly() ? copy.asReadOnlyBuffer() : copy).order(view.order());
  }

  private @Nullable ByteBufHolder copyOfHolder(ByteBufHolder holder, @Nullable Executor loop) {
    ByteBufHolder copy = null;
    if (holder.refCnt() == 0) {
      copy = ReleasedBuffer.in(holder);
    } else if (loop != null) {
      ByteBuf content = copyOfBuffer(holder.content(), holder, loop);
      copy = content == null ? null : holder.replace(content);
    }
    return copy != null && hasThePublicTypesOf(holder, copy) ? copy : null;
  }

  /** Takes the buffer, and the item through which it is retained and released. */
  private @Nullable ByteBuf copyOfBuffer(
      ByteBuf buffer, ReferenceCounted item, @Nullable Executor loop) {
    if (buffer.refCnt() == 0) {
      // No pool uses a composite buffer again.
      return buffer instanceof CompositeByteBuf ? null : ReleasedBuffer.create();
    }
    if (loop == null || buffer instanceof EmptyByteBuf) {
      return null;
    }
    Runnable onRelease =
        ownership == Ownership.LENT ? () -> {} : releaser.onReleaseOfCopy(buffer, item, loop);
    return HeapCopy.of(buffer, onRelease);
  }

  /** Netty replaces its hidden classes by public ones. A user's subclass may lose its type. */
  private static boolean hasThePublicTypesOf(Object item, Object copy) {
    Class<?> type = item.getClass();
    return type.isInstance(copy)
        || (type.getName().startsWith("io.netty.") && !Modifier.isPublic(type.getModifiers()));
  }
}
