package dev.loopbridge.internal.streams;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.loopbridge.AsyncIterator;
import dev.loopbridge.internal.scheduler.Headroom;
import dev.loopbridge.internal.scheduler.Log;
import dev.loopbridge.internal.scheduler.Unchecked;
import dev.loopbridge.internal.task.AwaitSite;
import dev.loopbridge.internal.task.NestedBuilder;
import dev.loopbridge.internal.task.OwnedIterator;
import dev.loopbridge.internal.task.Source;
import dev.loopbridge.internal.task.TaskState;
import dev.loopbridge.internal.task.WaitQueue;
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
final class BufferSubscriber<T> extends SourceSubscriber<T> {
  @SuppressWarnings("rawtypes")
  private static final AtomicLongFieldUpdater<BufferSubscriber> TAKEN =
      AtomicLongFieldUpdater.newUpdater(BufferSubscriber.class, "takenSoFar");

  private final Demand demand;
  private final @Nullable Consumer<? super T> onDiscard;
  private final Items items;
  private final WaitQueue waiting = new WaitQueue("the next item of a source");

  // Baton holder only.
  private ArrayDeque<T> ready = new ArrayDeque<>();
  private long replenished;
  private long taken;
  // A copy for the signals of a source that cannot be slowed. The baton holder writes it.
  private volatile long takenSoFar;
  // Signals only.
  private long received;

  @GuardedBy("waiting")
  private ArrayDeque<T> arrived = new ArrayDeque<>();

  @GuardedBy("waiting")
  private boolean ended;

  @GuardedBy("waiting")
  private boolean released;

  @GuardedBy("waiting")
  private @Nullable Throwable error;

  // Written under that monitor: whether arrived has items, which later ones must not overtake.
  private volatile boolean backlog;

  private BufferSubscriber(
      TaskState<?> task,
      Connector connector,
      Demand demand,
      @Nullable Consumer<? super T> onDiscard) {
    super(task, connector);
    this.demand = demand;
    this.onDiscard = onDiscard;
    this.items = new Items();
  }

  static <T> AsyncIterator<T> open(
      TaskState<?> task,
      Connector connector,
      Publisher<? extends T> source,
      Demand demand,
      @Nullable Consumer<? super T> onDiscard) {
    task.suspension.checkpointWithoutYield();
    BufferSubscriber<T> subscriber = new BufferSubscriber<>(task, connector, demand, onDiscard);
    subscriber.items.open();
    if (task.cancellation.mustThrow()) { // An owner that cancels from here on finds the source.
      subscriber.items.close();
      task.cancellation.throwIfDue();
    }
    subscriber.connect(source);
    return subscriber.items;
  }

  @Override
  @Nullable
  NestedBuilder enterBuilder() {
    return NestedBuilder.inIterator(items);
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
  public boolean wantsUpstreamDiscards() {
    return onDiscard != null;
  }

  /**
   * Operators discard items of any type, and only calling the hook shows whether it takes this one.
   */
  @Override
  public boolean takeDiscarded(Object item) {
    if (onDiscard == null) {
      return false;
    }
    try {
      onDiscard.accept(Unchecked.<T>cast(item));
    } catch (ClassCastException otherType) {
      Log.debug("A discard hook could not take an item that an operator discarded", otherType);
      return false;
    } catch (Throwable thrown) {
      report(thrown);
    }
    return true;
  }

  @Override
  void accept(T item) {
    Supplier<Throwable> overflow = demand.overflow();
    if (overflow != null && ++received - takenSoFar > demand.prefetch()) {
      discard(item);
      stop(overflow.get());
    } else if (isPulling() && !backlog) {
      ready.add(item);
    } else if (post(item)) {
      waiting.wake();
    } else {
      discard(item);
    }
  }

  private boolean post(T item) {
    synchronized (waiting) {
      if (!released) {
        arrived.add(item);
        if (!backlog) {
          backlog = true;
          waiting.grantNext();
        }
      }
      return !released;
    }
  }

  @Override
  void end(@Nullable Throwable failure) {
    boolean late;
    synchronized (waiting) {
      late = released || ended;
      if (!late) {
        ended = true;
        error = failure;
        waiting.grantAll();
      }
    }
    waiting.wake();
    if (late && failure != null) {
      Log.afterCancel(failure);
    }
  }

  /** The reader's side. */
  private final class Items extends OwnedIterator<T> implements AsyncIterator<T> {
    // Ask again after three quarters, so that an asynchronous source need not run dry.
    private final long batch =
        demand.overflow() == null ? demand.prefetch() - (demand.prefetch() >> 2) : Long.MAX_VALUE;

    private Items() {
      super(task);
    }

    @Override
    protected boolean fetch(TaskState<?> reader) {
      reader.suspension.checkpoint();
      do {
        long owed = taken - replenished;
        if (owed >= batch) {
          replenished += owed;
          pull(reader, owed);
        }
        if (!ready.isEmpty()) {
          return true;
        }
      } while (isOpen() && refill(reader));
      return false;
    }

    /** Takes what has arrived, or waits for a change. Returns false at the end. */
    private boolean refill(TaskState<?> reader) {
      WaitQueue.Waiter waiter;
      synchronized (waiting) {
        if (backlog) {
          ArrayDeque<T> empty = ready;
          ready = arrived;
          arrived = empty;
          backlog = false;
          return true;
        }
        if (ended) {
          return false;
        }
        Headroom.ensure();
        waiter = waiting.add(reader);
      }
      waiter.await();
      return true;
    }

    @Override
    protected @Nullable Throwable takeFailure() {
      Throwable failure;
      synchronized (waiting) {
        failure = error;
        error = null;
      }
      return failure == null ? null : AwaitSite.addTo(failure);
    }

    @Override
    public void pushBack(T item) {
      if (isOpen()) {
        ready.addFirst(item);
        TAKEN.lazySet(BufferSubscriber.this, --taken);
        waiting.wakeNext();
      } else {
        discard(item);
      }
    }

    @Override
    protected @Nullable T poll() {
      T item = ready.poll();
      if (item != null) {
        taken++;
        if (batch == Long.MAX_VALUE) {
          TAKEN.lazySet(BufferSubscriber.this, taken);
        }
      }
      return item;
    }

    @Override
    protected Source source() {
      return BufferSubscriber.this;
    }

    @Override
    protected void wakeNextReader() {
      waiting.wakeNext();
    }

    @Override
    protected void release() {
      Throwable unread;
      synchronized (waiting) {
        released = true;
        ready.addAll(arrived);
        arrived.clear();
        unread = error;
        error = null;
      }
      while (!ready.isEmpty()) {
        discard(ready.remove());
      }
      if (unread != null && task.cancellation.wasCancelledByOwner()) {
        Log.afterCancel(unread); // An aborted upload fails its body just before it cancels.
      } else if (unread != null) {
        report(unread);
      }
      waiting.wakeAll();
    }
  }
}
