package dev.loopbridge.internal.buffers;

import dev.loopbridge.internal.scheduler.Log;
import io.netty.buffer.ByteBuf;
import io.netty.util.ReferenceCountUtil;
import io.netty.util.ReferenceCounted;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Decides what the release of a copy does to its original, for one subscription whose operators may or
 * may not retain. Readers and discard hooks release both kinds of copy, so the release proves nothing.
 * The original's count tells more, once a lender would have released it:
 *
 * <pre>
 * the count then     | the original               | releasing the copy
 * zero               | was lent                   | does nothing
 * above zero, own    | was retained               | releases the original
 * above zero, shared | may be held by the decoder | logs a warning, once
 * </pre>
 */
final class OriginalReleaser {
  private static final String WARNING = "A task released its copy of a Netty buffer, and the"
      + " original was not released: it shares its reference count with other buffers, so nothing"
      + " shows whether the chain retained it. If the chain did, the original leaks. Drop the"
      + " retain, as a copy needs none, or end a Reactor chain in reactor-netty's retain(), which"
      + " needs no copy. In Spring, read the body as DataBuffers, not as ByteBufs. This is logged"
      + " only once.";
  private static final AtomicBoolean WARNED = new AtomicBoolean();

  // Event loops write it. A chain that has lent one slice is unlikely to retain others.
  private volatile boolean hasLentASlice;

  /**
   * Returns what to run when the copy of {@code buffer} is released. {@code item} is the buffer or its
   * holder, and {@code loop} is delivering it on this thread.
   */
  Runnable onReleaseOfCopy(ByteBuf buffer, ReferenceCounted item, Executor loop) {
    if (Slices.hasOwnCount(buffer)) {
      var outlivesTurn = Turn.outlivesThisTurn(item, loop);
      return () -> outlivesTurn.thenAccept(retained -> {
        if (retained) {
          ReferenceCountUtil.safeRelease(item);
        }
      });
    }
    if (hasLentASlice || WARNED.get()) {
      return () -> {};
    }
    var checked = Turn.outlivesThisTurn(item, loop).thenAccept(alive -> hasLentASlice |= !alive);
    return () -> {
      Throwable where = new Throwable("The copy was released here");
      checked.thenRun(() -> warnUnlessLent(where));
    };
  }

  private void warnUnlessLent(Throwable where) {
    if (!hasLentASlice && WARNED.compareAndSet(false, true)) {
      Log.warn(WARNING, where);
    }
  }
}
