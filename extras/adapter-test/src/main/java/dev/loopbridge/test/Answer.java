package dev.loopbridge.test;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Subscriber;
import org.reactivestreams.Subscription;

/**
 * What a fake answers to one call. It takes the signals as they come, on any thread, so that the
 * fake behaves the same whatever the form's demand. The check hands them on in its own order.
 */
final class Answer implements Subscriber<Object> {
  /** Gives the fake's source. */
  interface Fake {
    @Nullable
    Object ask() throws Throwable;
  }

  final Queue<Object> items = new ConcurrentLinkedQueue<>();

  private final int maxItems;
  private final AtomicInteger received = new AtomicInteger();
  private final CountDownLatch over = new CountDownLatch(1);
  // The fake's signals write these.
  private volatile @Nullable Subscription subscription;
  private volatile @Nullable Throwable error;
  private volatile boolean ended;
  // Any thread sets it.
  private volatile boolean cancelled;
  // The check's thread alone.
  private boolean wasNull;
  private boolean isStream;

  Answer(int maxItems) {
    this.maxItems = maxItems;
  }

  void ask(Fake fake, Libraries libraries, Subscriber<?> reader) {
    try {
      Object source = fake.ask();
      wasNull = source == null;
      requireNonNull(source, "The fake returned null.");
      isStream = requireNonNull(libraries.sourceTypeOf(source.getClass())).isStream();
      libraries.prepare(source, reader).subscribe(this);
    } catch (Throwable thrown) {
      onError(thrown);
    }
  }

  @Override
  public void onSubscribe(Subscription given) {
    subscription = given;
    if (cancelled) {
      given.cancel();
    } else {
      given.request(Long.MAX_VALUE);
    }
  }

  @Override
  public void onNext(Object item) {
    if (received.incrementAndGet() > maxItems) {
      cancel();
    } else {
      items.add(item);
    }
  }

  @Override
  public void onError(Throwable failure) {
    error = failure;
    onComplete();
  }

  @Override
  public void onComplete() {
    if (!cancelled) {
      ended = true;
      over.countDown();
    }
  }

  void cancel() {
    cancelled = true;
    over.countDown();
    Subscription open = subscription;
    if (open != null && !ended) {
      open.cancel();
    }
  }

  /** Waits in real time, and returns whether the fake has said all that it will. */
  boolean awaitEnd(Duration limit) {
    try {
      return over.getCount() == 0 || over.await(limit.toNanos(), NANOSECONDS);
    } catch (InterruptedException interrupt) {
      return false; // The check has been refused, which its next step finds.
    }
  }

  boolean hasEnded() {
    return ended;
  }

  @Nullable
  Throwable error() {
    return error;
  }

  boolean isEndless() {
    return received.get() > maxItems;
  }

  boolean isEmpty() {
    return ended && error == null && received.get() == 0;
  }

  /** Returns whether it has an item, after which it might yet fail. */
  boolean isStreamWithItems() {
    return isStream && received.get() > 0;
  }

  boolean wasNull() {
    return wasNull;
  }
}
