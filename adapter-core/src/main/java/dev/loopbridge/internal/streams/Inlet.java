package dev.loopbridge.internal.streams;

import static java.util.Objects.requireNonNull;

import dev.loopbridge.internal.kernel.Fiber;
import dev.loopbridge.internal.kernel.Log;
import dev.loopbridge.internal.kernel.Source;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.reactivestreams.Subscriber;
import org.reactivestreams.Subscription;

/**
 * Our subscriber to a source. Any thread may cancel it without waiting, yet calls of {@code request}
 * and {@code cancel} never overlap (§2.7): whoever finds another call under way leaves a note, and
 * that caller acts on it.
 */
abstract class Inlet<T> implements Subscriber<T>, Source {
  final Fiber<?> fiber;

  // Written by onSubscribe, before it first opens the gate.
  private @Nullable Subscription upstream;

  // Under this monitor. The gate starts shut, for onSubscribe, and a cancel shuts it for good.
  private boolean gateShut = true;
  private long deferredRequest;
  // Written under this monitor.
  private volatile boolean cancelled;
  // Whoever shut the gate.
  private boolean cancelSent;

  // A thread writes only itself here, and erases that, so it can tell without any ordering.
  private @Nullable Thread requester;

  // The baton holder writes. Other threads never find themselves in the first, so never read on.
  private Thread puller = Thread.currentThread();
  private boolean pulling;

  // Written by signals, which are serial (§1.3). Others read it only to skip a needless call.
  private boolean terminated;
  private volatile boolean stoppedItself;

  // The task's alone.
  private Link link = Link.NONE;

  /** How the task's owner finds the inlet of a direct await. Other inlets are found otherwise. */
  private enum Link {
    NONE,
    /** Not yet, so that a source that is ready costs no memory fence. */
    PENDING,
    ATTACHED
  }

  Inlet(Fiber<?> fiber) {
    this.fiber = fiber;
  }

  abstract long firstRequest();

  /** Returns the user's own hook, which replaces the Context's. */
  @Nullable
  Consumer<? super T> onDiscard() {
    return null;
  }

  /** Takes an item, which it must deliver or discard. */
  abstract void accept(T item);

  /** Takes the last signal: completion, if {@code error} is null. */
  abstract void end(@Nullable Throwable error);

  /** Has this attached to its task as soon as a cancel could be sent, which is soon enough. */
  final void attachLate() {
    link = Link.PENDING;
  }

  final void attach() {
    if (link == Link.PENDING) {
      link = Link.ATTACHED;
      fiber.attach(this);
    }
  }

  final void detach() {
    if (link == Link.ATTACHED) {
      fiber.detach();
    }
  }

  /** Subscribes, on the thread of the task. */
  final void connect(Connector connector, Publisher<? extends T> source) {
    beginPull(fiber);
    try {
      connector.connect(source, this, Environment.of(fiber), onDiscard());
    } catch (Throwable thrown) {
      onThrown(thrown);
    } finally {
      endPull(fiber);
    }
  }

  /** Requests, on the thread of {@code reader}. */
  final void pull(Fiber<?> reader, long n) {
    synchronized (this) {
      if (gateShut) {
        deferredRequest += n;
        return;
      }
      gateShut = true;
    }
    puller = Thread.currentThread();
    beginPull(reader);
    try {
      requestAndOpenGate(n);
    } finally {
      endPull(reader);
    }
  }

  private void beginPull(Fiber<?> task) {
    task.stepOutside();
    task.pulling = true;
    pulling = true;
  }

  private void endPull(Fiber<?> task) {
    pulling = false;
    task.pulling = false;
    task.stepInside();
  }

  /** Returns whether this signal comes from inside a task's own call, and so with the baton. */
  final boolean isPulling() {
    return puller == Thread.currentThread() && pulling;
  }

  private void requestAndOpenGate(long first) {
    for (long n = first; !cancelled; ) {
      requester = Thread.currentThread();
      try {
        requireNonNull(upstream).request(n);
      } catch (Throwable thrown) {
        onThrown(thrown);
      }
      requester = null;
      if (terminated) {
        return;
      }
      if (isPulling()) {
        attach();
      }
      synchronized (this) {
        n = deferredRequest;
        deferredRequest = 0;
        if (n == 0 && !cancelled) {
          gateShut = false;
          return;
        }
      }
    }
    sendCancel();
  }

  @Override
  public final synchronized boolean claimCancel() {
    boolean wasOpen = !gateShut;
    cancelled = true;
    gateShut = true;
    return wasOpen || requester == Thread.currentThread();
  }

  @Override
  public final void sendCancel() {
    if (cancelSent || terminated) {
      return;
    }
    cancelSent = true;
    try {
      Fiber.runOutside(requireNonNull(upstream)::cancel);
    } catch (Throwable thrown) {
      report(thrown);
    }
  }

  final void cancel() {
    if (claimCancel()) {
      sendCancel();
    }
  }

  /** Cancels the source, and ends as if it had signalled {@code error} or completion. */
  final void stop(@Nullable Throwable error) {
    stoppedItself = true;
    cancel();
    end(error);
  }

  /** Returns whether the source was cancelled from outside, so that no last signal will come. */
  final boolean isCutOff() {
    return cancelled && !stoppedItself;
  }

  /** Sources do throw fatal errors, such as a LinkageError, instead of signalling them. */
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
    upstream = subscription;
    requestAndOpenGate(firstRequest());
  }

  @Override
  public final void onNext(T item) {
    requireNonNull(item, "§2.13: item");
    if (!cancelled && !terminated) {
      accept(item);
      return;
    }
    if (requester == Thread.currentThread()) {
      sendCancel(); // The request that holds the gate may never return by itself.
    }
    discard(item);
  }

  @Override
  public final void onError(Throwable error) {
    requireNonNull(error, "§2.13: error");
    boolean again = terminated;
    terminated = true;
    if (cancelled) {
      Log.afterCancel(error);
    } else if (again) {
      report(error);
    } else {
      end(error);
    }
  }

  @Override
  public final void onComplete() {
    boolean again = terminated;
    terminated = true;
    if (!cancelled && !again) {
      end(null);
    }
  }

  final void discard(@Nullable T item) {
    Consumer<? super T> given = onDiscard();
    if (item == null || given == null) {
      Environment.discard(Environment.of(fiber), item);
      return;
    }
    try {
      Fiber.runOutside(() -> given.accept(item));
    } catch (Throwable thrown) {
      report(thrown);
    }
  }

  final void report(Throwable error) {
    fiber.ledger().report(error);
  }
}
