package dev.loopbridge.contract;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.reactivestreams.Publisher;
import org.reactivestreams.Subscriber;
import org.reactivestreams.Subscription;

/**
 * A publisher of 1, 2, 3 and so on, for one subscriber. It honours demand and records how it was
 * treated. Unless it is given an executor, it signals inside {@code subscribe} and {@code request}.
 */
public final class Source implements Publisher<Integer> {
  private final int count;
  private final Consumer<Subscriber<?>> ending;

  private final AtomicInteger subscriptions = new AtomicInteger();
  private final AtomicInteger cancels = new AtomicInteger();
  private final AtomicLong requested = new AtomicLong();
  private final AtomicInteger sent = new AtomicInteger();
  private final AtomicInteger drains = new AtomicInteger();
  // The thread that is inside request or cancel.
  private final AtomicReference<Thread> caller = new AtomicReference<>();
  private volatile boolean overlapped;
  private volatile Subscriber<? super Integer> subscriber;

  // The test sets these before anything subscribes.
  private Executor executor = Runnable::run;
  private Runnable inSubscribe = () -> {};
  private Runnable inRequest = () -> {};
  private Runnable inCancel = () -> {};

  // The draining thread only.
  private boolean ended;

  private Source(int count, Consumer<Subscriber<?>> ending) {
    this.count = count;
    this.ending = ending;
  }

  /** Sends {@code count} items and completes. */
  public static Source of(int count) {
    return new Source(count, Subscriber::onComplete);
  }

  /** Sends {@code count} items and fails. */
  public static Source failingAfter(int count, Throwable failure) {
    return new Source(count, subscriber -> subscriber.onError(failure));
  }

  /** Sends {@code count} items, and then whatever the test tells it to. */
  public static Source openAfter(int count) {
    return new Source(count, subscriber -> {});
  }

  /** Signals only when the test tells it to. */
  public static Source manual() {
    return openAfter(0);
  }

  public static Source endless() {
    return openAfter(Integer.MAX_VALUE);
  }

  public Source on(Executor signalling) {
    executor = signalling;
    return this;
  }

  /** Runs {@code action} inside {@code subscribe}, before {@code onSubscribe}. */
  public Source inSubscribe(Runnable action) {
    inSubscribe = action;
    return this;
  }

  public Source inRequest(Runnable action) {
    inRequest = action;
    return this;
  }

  public Source inCancel(Runnable action) {
    inCancel = action;
    return this;
  }

  @Override
  public void subscribe(Subscriber<? super Integer> newSubscriber) {
    subscriptions.incrementAndGet();
    subscriber = newSubscriber;
    inSubscribe.run();
    newSubscriber.onSubscribe(new Link());
    drain();
  }

  /** Sends the next item, even after a cancel, as Reactive Streams rule 2.8 allows. */
  public void emit() {
    assertTrue(sent() < requested(), "The subscriber has not asked for another item");
    subscriber.onNext(sent.incrementAndGet());
  }

  public void complete() {
    subscriber.onComplete();
  }

  public void emitAndComplete() {
    emit();
    complete();
  }

  public void fail(Throwable failure) {
    subscriber.onError(failure);
  }

  public Subscriber<? super Integer> subscriber() {
    return subscriber;
  }

  public int subscriptions() {
    return subscriptions.get();
  }

  public int cancels() {
    return cancels.get();
  }

  /** The sum of all requests, capped at {@code Long.MAX_VALUE}. */
  public long requested() {
    return requested.get();
  }

  public int sent() {
    return sent.get();
  }

  /** Whether two threads were ever inside {@code request} or {@code cancel} at once. */
  public boolean overlapped() {
    return overlapped;
  }

  private void drain() {
    if (drains.getAndIncrement() == 0) {
      executor.execute(this::sendWhatIsDue);
    }
  }

  private void sendWhatIsDue() {
    for (int missed = 1; missed != 0; missed = drains.addAndGet(-missed)) {
      while (cancels() == 0 && sent() < Math.min(count, requested())) {
        emit();
      }
      if (cancels() == 0 && sent() >= count && !ended) {
        ended = true;
        ending.accept(subscriber);
      }
    }
  }

  private final class Link implements Subscription {
    @Override
    public void request(long n) {
      watched(() -> {
        inRequest.run();
        requested.accumulateAndGet(n, (a, b) -> a + b < 0 ? Long.MAX_VALUE : a + b);
        drain();
      });
    }

    @Override
    public void cancel() {
      watched(() -> {
        cancels.incrementAndGet();
        inCancel.run();
      });
    }

    private void watched(Runnable call) {
      Thread inside = caller.compareAndExchange(null, Thread.currentThread());
      if (inside != null && !inside.equals(Thread.currentThread())) {
        overlapped = true;
      }
      try {
        call.run();
      } finally {
        if (inside == null) {
          caller.set(null);
        }
      }
    }
  }
}
