package dev.loopbridge.internal.streams;

import dev.loopbridge.AsyncIterator;
import dev.loopbridge.CancelledError;
import dev.loopbridge.internal.kernel.AwaitSite;
import dev.loopbridge.internal.kernel.Cursor;
import dev.loopbridge.internal.kernel.Fiber;
import dev.loopbridge.internal.kernel.Headroom;
import dev.loopbridge.internal.kernel.Log;
import dev.loopbridge.internal.kernel.Source;
import dev.loopbridge.internal.kernel.Unchecked;
import dev.loopbridge.internal.kernel.WaitQueue;
import java.util.ArrayDeque;
import java.util.concurrent.atomic.AtomicLongFieldUpdater;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;

/**
 * Buffers a source for an iterator. Items from other threads collect under a monitor and cross to
 * the reader a batch at a time; those that come during the reader's own request need no lock.
 */
final class BufferInlet<T> extends Inlet<T> {
  @SuppressWarnings("rawtypes")
  private static final AtomicLongFieldUpdater<BufferInlet> TAKEN =
      AtomicLongFieldUpdater.newUpdater(BufferInlet.class, "taken");

  private final Demand demand;
  private final @Nullable Consumer<? super T> onDiscard;
  private final WaitQueue readers = new WaitQueue("the next item of a source");

  // Baton holder only.
  private ArrayDeque<T> ready = new ArrayDeque<>();
  private long replenished;
  // The baton holder writes; signals read.
  private volatile long taken;
  // Signals only.
  private long received;

  // Under the monitor of readers.
  private ArrayDeque<T> arrived = new ArrayDeque<>();
  private boolean ended;
  private boolean released;
  private @Nullable Throwable error;
  // Written under that monitor: whether arrived has items, which later ones must not overtake.
  private volatile boolean backlog;

  private BufferInlet(Fiber<?> fiber, Demand demand, @Nullable Consumer<? super T> onDiscard) {
    super(fiber);
    this.demand = demand;
    this.onDiscard = onDiscard;
  }

  static <T> BufferInlet<T>.Items open(
      Fiber<?> fiber,
      Connector connector,
      Publisher<? extends T> source,
      Demand demand,
      @Nullable Consumer<? super T> onDiscard) {
    fiber.checkpointWithoutYield();
    BufferInlet<T> inlet = new BufferInlet<>(fiber, demand, onDiscard);
    BufferInlet<T>.Items items = inlet.new Items();
    fiber.open(items);
    if (fiber.takeCancel()) { // An owner that cancels from here on finds the source.
      items.close();
      throw new CancelledError();
    }
    inlet.connect(connector, source);
    return items;
  }

  @Override
  long firstRequest() {
    return demand.overflow() == null ? demand.prefetch() : Long.MAX_VALUE;
  }

  @Override
  @Nullable
  Consumer<? super T> onDiscard() {
    return onDiscard;
  }

  @Override
  void accept(T item) {
    Supplier<Throwable> overflow = demand.overflow();
    if (overflow != null && ++received - taken > demand.prefetch()) {
      discard(item);
      stop(overflow.get());
    } else if (isPulling() && !backlog) {
      ready.add(item);
    } else if (post(item)) {
      readers.wake();
    } else {
      discard(item);
    }
  }

  private boolean post(T item) {
    synchronized (readers) {
      if (!released) {
        arrived.add(item);
        if (!backlog) {
          backlog = true;
          readers.grantAll();
        }
      }
      return !released;
    }
  }

  @Override
  void end(@Nullable Throwable failure) {
    boolean late;
    synchronized (readers) {
      late = released || ended;
      if (!late) {
        ended = true;
        error = failure;
        readers.grantAll();
      }
    }
    readers.wake();
    if (late && failure != null) {
      Log.afterCancel(failure);
    }
  }

  /** The reader's side. */
  final class Items extends Cursor<T> implements AsyncIterator<T> {
    // Ask again after three quarters, so that an asynchronous source need not run dry.
    private final long batch =
        demand.overflow() == null ? demand.prefetch() - (demand.prefetch() >> 2) : Long.MAX_VALUE;

    // Baton holder only.
    private boolean isUsers;

    private Items() {
      super(fiber);
    }

    @Override
    protected boolean fetch(Fiber<?> reader) {
      reader.checkpoint();
      do {
        long owed = taken - replenished;
        if (owed >= batch) {
          replenished += owed;
          pull(reader, owed);
          readers.wakeAll();
        }
        if (!ready.isEmpty()) {
          return true;
        }
      } while (isOpen() && refill(reader));
      return false;
    }

    /** Takes what has arrived, or waits for a change. Returns false at the end. */
    private boolean refill(Fiber<?> reader) {
      Headroom.ensure();
      WaitQueue.Waiter waiter = null;
      Throwable failure;
      synchronized (readers) {
        if (backlog) {
          ArrayDeque<T> empty = ready;
          ready = arrived;
          arrived = empty;
          backlog = false;
          return true;
        }
        failure = error;
        error = null;
        if (ended && failure == null) {
          return false;
        }
        if (!ended && !isCutOff()) {
          waiter = readers.add(reader);
        }
      }
      if (waiter != null) {
        waiter.await();
        return true;
      }
      if (failure != null) {
        close();
        throw Unchecked.rethrow(AwaitSite.addTo(failure));
      }
      reader.throwIfCancelled();
      throw new CancelledError();
    }

    @Override
    protected @Nullable T poll() {
      T item = ready.poll();
      if (item != null) {
        TAKEN.lazySet(BufferInlet.this, taken + 1);
      }
      return item;
    }

    @Override
    protected Source source() {
      return BufferInlet.this;
    }

    @Override
    protected void release() {
      Throwable unread;
      synchronized (readers) {
        released = true;
        ready.addAll(arrived);
        arrived.clear();
        unread = error;
        error = null;
      }
      while (!ready.isEmpty()) {
        discard(ready.remove());
      }
      if (unread != null && isUsers && fiber.isMarked()) {
        Log.afterCancel(unread); // An aborted upload fails its body just before it cancels.
      } else if (unread != null) {
        report(unread);
      }
      readers.wakeAll();
    }

    /** Notes that the user reads this, and so may lag behind an error for any length of time. */
    Items forUser() {
      isUsers = true;
      return this;
    }

    /** Discards an item that was taken from this iterator, but will not reach the user. */
    void drop(@Nullable T item) {
      discard(item);
    }
  }
}
