package dev.loopbridge.internal.streams;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.loopbridge.internal.buffers.Buffers;
import dev.loopbridge.internal.buffers.Ownership;
import dev.loopbridge.internal.scheduler.Headroom;
import dev.loopbridge.internal.scheduler.Log;
import dev.loopbridge.internal.task.CurrentTask;
import dev.loopbridge.internal.task.Discards;
import dev.loopbridge.internal.task.Environment;
import dev.loopbridge.internal.task.NestedBuilder;
import dev.loopbridge.internal.task.Source;
import dev.loopbridge.internal.task.TaskState;
import dev.loopbridge.internal.task.TaskThread;
import dev.loopbridge.internal.task.ThreadRole;
import java.lang.invoke.VarHandle;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.reactivestreams.Subscriber;
import org.reactivestreams.Subscription;

/**
 * Our subscriber to a source. Any thread may cancel it without waiting. Yet calls of {@code
 * request} and {@code cancel} never overlap (§2.7), unless the source's library allows that. A
 * thread that finds another call under way leaves a note, and the thread in that call acts on it.
 *
 * <p>A task <i>pulls</i> while it is inside the source's {@code subscribe} or {@code request}. A
 * signal that comes on its thread then has the baton, and needs no lock.
 */
public abstract class SourceSubscriber<T> implements Subscriber<T>, Source {
  final TaskState<?> task;
  final Connector connector;
  private final @Nullable Environment environment;

  // Written by onSubscribe. A cancel that finds it still null is sent after the first request.
  private @Nullable Subscription upstream;
  // Written under this monitor.
  private volatile boolean cancelled;

  /** Whether a call of {@code request} is under way, or the first is yet to come. */
  @GuardedBy("this")
  private boolean requesting = true;

  @GuardedBy("this")
  private long deferredRequest;

  /** Whether somebody has undertaken to send the cancel. */
  @GuardedBy("this")
  private boolean cancelAssigned;

  // Both are only compared with the current thread, so they need not be volatile.
  private @Nullable Thread requester;

  private @Nullable Thread puller;

  // Written by signals, which are serial (§1.3). Others read it only to skip a needless call.
  private boolean terminated;
  private volatile boolean stoppedItself;
  // Written while the chain is being subscribed to, before any source upstream can read it.
  private boolean unreadContext;

  // Written once, under this monitor, at the first item that holds a buffer.
  private @Nullable NettyItems<T> nettyItems;

  SourceSubscriber(TaskState<?> task, Connector connector) {
    this.task = task;
    this.connector = connector;
    this.environment = task.environment();
  }

  abstract long firstRequest();

  /** Takes an item, which it must deliver or discard. */
  abstract void accept(T item);

  /** Takes the last signal: completion, if {@code error} is null. */
  abstract void end(@Nullable Throwable error);

  /** Enters a builder that this is subscribed to in the task's tree, unless the await is over. */
  abstract @Nullable NestedBuilder enterBuilder();

  /** Returns whether the task can ever see an item. */
  boolean returnsItems() {
    return true;
  }

  /** Called just before the task itself first requests, which may take for ever. */
  void beforeFirstPull() {}

  /**
   * Returns what takes the items that this has been sent and drops, in place of the Context's hook.
   */
  @Nullable
  Consumer<? super T> onDiscard() {
    return null;
  }

  /** Returns whether {@link #takeDiscarded} may take anything. */
  public boolean wantsUpstreamDiscards() {
    return false;
  }

  /** Offers an item that an operator upstream has discarded. Returns whether it was taken. */
  public boolean takeDiscarded(Object item) {
    return false;
  }

  /** Returns whether an item that an operator has discarded is already taken care of. */
  public final boolean isRepeatedDiscard(Object item) {
    return Buffers.isPartEvent(item)
        && !nettyItems(Ownership.UNKNOWN).partEvents.allowDiscard(item);
  }

  /** Returns whether the source has been offered a Context, and no operator has asked for it. */
  public final boolean hasUnreadContext() {
    return unreadContext;
  }

  public final void setUnreadContext(boolean unread) {
    unreadContext = unread;
  }

  public final TaskState<?> task() {
    return task;
  }

  public final @Nullable Environment environment() {
    return environment;
  }

  /** Returns the subscriber for which this thread's task is calling a source just now, if any. */
  public static @Nullable SourceSubscriber<?> pullingOnThisThread() {
    TaskState<?> current = CurrentTask.orNull();
    Object subscribing = current == null ? null : current.thread().subscribing();
    return current != null && subscribing instanceof Connector connector
        ? new ValueSubscriber<>(current, connector, ValueSubscriber.Take.ONLY, null)
        : (SourceSubscriber<?>) subscribing;
  }

  /**
   * Returns whether a new subscriber of the same task would serve a builder upstream just as well.
   * If so, the thread keeps no reference to this one, and for a ready source the JIT can leave out
   * the whole chain of subscribers.
   */
  boolean isReplaceable() {
    return false;
  }

  /** Subscribes, on the thread of the task. */
  final void connect(Publisher<? extends T> source) {
    TaskThread thread = beginPull(task);
    try {
      connector.connect(source, this);
    } catch (Throwable thrown) {
      onThrown(thrown);
    } finally {
      endPull(thread);
    }
  }

  /** Requests, on the thread of {@code reader}. */
  final void pull(TaskState<?> reader, long n) {
    if (deferRequest(n)) {
      return;
    }
    TaskThread thread = beginPull(reader);
    try {
      request(n);
    } finally {
      endPull(thread);
    }
  }

  /** Requests, from inside a signal. */
  final void requestMore(long n) {
    if (!deferRequest(n)) {
      request(n);
    }
  }

  /** Returns false if the caller is to make the request itself. */
  private synchronized boolean deferRequest(long n) {
    if (requesting || cancelled) {
      deferredRequest += n;
      return true;
    }
    requesting = true;
    return false;
  }

  private TaskThread beginPull(TaskState<?> caller) {
    TaskThread thread = caller.thread();
    if (isReplaceable()) {
      thread.beginPull(connector);
    } else {
      thread.beginPull(this);
    }
    puller = Thread.currentThread();
    return thread;
  }

  private void endPull(TaskThread thread) {
    puller = null;
    thread.endPull();
  }

  /** Returns whether this signal comes from inside a task's own call, and so with the baton. */
  final boolean isPulling() {
    return puller == Thread.currentThread();
  }

  private void request(long first) {
    long n = first;
    do {
      if (!cancelled) {
        requester = Thread.currentThread();
        try {
          requireNonNull(upstream).request(n);
        } catch (Throwable thrown) {
          onThrown(thrown);
        }
        requester = null;
      }
      if (terminated) {
        return;
      }
      n = takeDeferredRequest();
    } while (n > 0);
    if (cancelled) {
      cancel();
    }
  }

  private synchronized long takeDeferredRequest() {
    long n = cancelled ? 0 : deferredRequest;
    deferredRequest = 0;
    requesting = n > 0;
    return n;
  }

  @Override
  public final synchronized boolean silence() {
    cancelled = true;
    VarHandle.fullFence();
    Subscription subscription = upstream;
    boolean ours = !cancelAssigned
        && subscription != null
        && (!requesting
            || requester == Thread.currentThread()
            || connector.allowsCancelAtAnyTime(subscription));
    cancelAssigned |= ours;
    return ours;
  }

  @Override
  public final void sendCancel() {
    NettyItems<T> items = nettyItems;
    if (items == null) {
      cancelUpstream();
    } else {
      items.partEvents.runCancel(this::cancelUpstream);
    }
  }

  private void cancelUpstream() {
    if (terminated) {
      return;
    }
    try {
      ThreadRole.runOutsideCoroutine(requireNonNull(upstream)::cancel);
    } catch (Throwable thrown) {
      report(thrown);
    }
  }

  /** Cancels the source, and ends as if it had signalled {@code error} or completion. */
  public final void stop(@Nullable Throwable error) {
    stoppedItself = true;
    try {
      cancel();
    } finally {
      end(error); // If the source has just overflowed the stack, its cancel may well do so too.
    }
  }

  final boolean isCancelled() {
    return cancelled;
  }

  /** Returns whether the source was cancelled from outside, so that no last signal will come. */
  public final boolean isCutOff() {
    return cancelled && !stoppedItself;
  }

  /** Takes what a source threw. Sources throw fatal errors instead of signalling them. */
  private void onThrown(Throwable thrown) {
    if (cancelled) {
      Log.afterCancel(thrown);
    } else if (terminated) {
      report(thrown);
    } else {
      stop(thrown);
    }
  }

  @Override
  public final void onSubscribe(Subscription subscription) {
    requireNonNull(subscription, "§2.13: subscription");
    if (upstream != null) {
      subscription.cancel(); // §2.5
      return;
    }
    boolean pulling = checkHeadroomUnlessPulling();
    VarHandle.storeStoreFence(); // Another thread may cancel it before we take any lock.
    upstream = subscription;
    if (pulling) {
      beforeFirstPull();
    } else {
      VarHandle.fullFence();
    }
    request(firstRequest());
  }

  @Override
  public final void onNext(T item) {
    requireNonNull(item, "§2.13: item");
    checkHeadroomUnlessPulling();
    if (nettyItems != null || Buffers.mayHoldABuffer(item)) {
      nettyItems(Ownership.UNKNOWN).onNext(item);
    } else if (!cancelled && !terminated) {
      accept(item);
    } else {
      discardLate(item);
    }
  }

  /** Tells this, before its first item that holds a buffer, what the source's operators show. */
  public final void expectNettyItems(Ownership ownership) {
    nettyItems(ownership);
  }

  private synchronized NettyItems<T> nettyItems(Ownership ownership) {
    if (nettyItems == null) {
      nettyItems = new NettyItems<>(this, ownership);
    }
    return nettyItems;
  }

  final void acceptUnlessCancelled(T item) {
    if (cancelled) {
      discardLate(item);
    } else {
      accept(item);
    }
  }

  private void discardLate(T item) {
    if (cancelled && requester == Thread.currentThread()) {
      cancel(); // The request that is under way may never return by itself.
    }
    discard(item);
  }

  @Override
  public final void onError(Throwable error) {
    requireNonNull(error, "§2.13: error");
    checkHeadroomUnlessPulling();
    boolean again = terminated;
    terminated = true;
    if (cancelled) {
      Log.afterCancel(error);
    } else if (again) {
      report(error);
    } else if (nettyItems != null) {
      nettyItems.onEnd(error);
    } else {
      end(error);
    }
  }

  @Override
  public final void onComplete() {
    checkHeadroomUnlessPulling();
    boolean again = terminated;
    terminated = true;
    if (cancelled || again) {
      return;
    }
    if (nettyItems != null) {
      nettyItems.onEnd(null);
    } else {
      end(null);
    }
  }

  /** A signal from elsewhere may have to wake the loop. Returns {@link #isPulling}. */
  private boolean checkHeadroomUnlessPulling() {
    boolean pulling = isPulling();
    if (!pulling) {
      Headroom.ensure();
    }
    return pulling;
  }

  final void discard(@Nullable T item) {
    Consumer<? super T> given = onDiscard();
    if (item == null || given == null) {
      Discards.discard(environment, item);
      return;
    }
    try {
      ThreadRole.runOutsideCoroutine(() -> given.accept(item));
    } catch (Throwable thrown) {
      report(thrown);
    }
  }

  public final void report(Throwable error) {
    task.unread().report(error);
  }
}
