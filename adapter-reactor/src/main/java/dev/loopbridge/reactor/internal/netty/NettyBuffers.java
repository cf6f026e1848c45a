package dev.loopbridge.reactor.internal.netty;

import dev.loopbridge.internal.scheduler.Unchecked;
import io.netty.buffer.ByteBuf;
import io.netty.util.ReferenceCounted;
import io.netty.util.concurrent.EventExecutor;
import io.netty.util.internal.ThreadExecutorMap;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;

/**
 * Lets a task read the buffers that one subscription receives on Netty's event loops.
 *
 * <p>reactor-netty only lends a buffer: it releases it when {@code onNext} returns, before a task can
 * look. A reference of our own would need a moment to let go, and there is none, as the reader may
 * keep the buffer, return it or pass it to another task. So the reader gets a copy on the heap, which
 * needs no release.
 *
 * <p>If an operator has retained the buffer, the reader does owe a release, so releasing the copy
 * releases the original. That must not happen to one that was lent, although a discard hook releases
 * both kinds. Unless the source is {@linkplain Ownership plainly} one or the other, we hold the
 * original until the loop's next turn: if ours is then the last reference, it was lent.
 */
public final class NettyBuffers {
  private final Ownership ownership;
  /** One lent buffer tells for all of its kind: a chain may retain only some kinds of frame. */
  private final Set<Class<?>> lentKinds = ConcurrentHashMap.newKeySet(2);

  // Signals only, which are serial.
  private @Nullable Turn turn;

  public NettyBuffers(Publisher<?> source) {
    this.ownership = Ownership.of(source);
  }

  public static boolean isCounted(Object item) {
    return item instanceof ReferenceCounted;
  }

  /** Returns what stands for {@code item} after the {@code onNext} that is delivering it. */
  public <T> T keep(T item) {
    EventExecutor loop = ThreadExecutorMap.currentExecutor();
    if (loop == null || ownership == Ownership.RETAINED) {
      return item;
    }
    ReferenceCounted original = (ReferenceCounted) item;
    boolean lent = ownership == Ownership.LENT || lentKinds.contains(kindOf(original));
    ReferenceCounted copy = HeapCopy.of(original, lent ? null : () -> releaseOn(loop, original));
    if (copy == null) {
      return item;
    }
    if (!lent) {
      holdForThisTurn(loop, original);
    }
    return Unchecked.cast(copy);
  }

  private void holdForThisTurn(EventExecutor loop, ReferenceCounted original) {
    Turn current = turn;
    if (current == null || current.loop != loop || current.over) {
      current = new Turn(loop);
      if (!submit(loop, current)) {
        return;
      }
      turn = current;
    }
    current.held.add(original.retain());
  }

  /** Queues behind the turn that judges {@code original}, and behind any cancel of the source. */
  private void releaseOn(EventExecutor loop, ReferenceCounted original) {
    Runnable release = () -> {
      if (!wasLent(original)) {
        original.release();
      }
    };
    if (!submit(loop, release)) {
      release.run();
    }
  }

  private boolean wasLent(ReferenceCounted original) {
    if (original.refCnt() == 0) {
      lentKinds.add(kindOf(original));
    }
    return lentKinds.contains(kindOf(original));
  }

  private static Class<?> kindOf(ReferenceCounted item) {
    return item instanceof ByteBuf ? ByteBuf.class : item.getClass();
  }

  /** Returns false if {@code loop} has shut down. */
  private static boolean submit(EventExecutor loop, Runnable task) {
    try {
      loop.execute(task);
      return true;
    } catch (RejectedExecutionException shutDown) {
      return false;
    }
  }

  /** The buffers of one turn of a loop. They are judged together, as slices share one count. */
  private final class Turn implements Runnable {
    final EventExecutor loop;
    // That loop's thread only.
    final List<ReferenceCounted> held = new ArrayList<>();
    boolean over;

    Turn(EventExecutor loop) {
      this.loop = loop;
    }

    @Override
    public void run() {
      over = true;
      held.forEach(ReferenceCounted::release);
      held.forEach(NettyBuffers.this::wasLent); // Now, before the pool can hand them out again.
      held.clear();
    }
  }
}
