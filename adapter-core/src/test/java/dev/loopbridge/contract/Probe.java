package dev.loopbridge.contract;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.fail;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.reactivestreams.Subscriber;
import org.reactivestreams.Subscription;

/** A subscriber that records its signals, and any breach of the protocol among them. */
public class Probe implements Subscriber<Integer> {
  public final Journal<Integer> items = new Journal<>();

  private final long initialDemand;
  private final Journal<String> trace;
  // One entry for each terminal signal: empty for onComplete.
  private final Journal<Optional<Throwable>> endings = new Journal<>();
  private final Journal<String> breaches = new Journal<>();
  private final AtomicInteger insideOnNext = new AtomicInteger();
  private volatile Subscription subscription;

  /** The terminal signal is also added to {@code trace}, as "onComplete" or "onError". */
  public Probe(long initialDemand, Journal<String> trace) {
    this.initialDemand = initialDemand;
    this.trace = trace;
  }

  @Override
  public void onSubscribe(Subscription newSubscription) {
    if (subscription != null) {
      breaches.add("a second onSubscribe");
    }
    subscription = newSubscription;
    if (initialDemand > 0) {
      request(initialDemand);
    }
  }

  @Override
  public void onNext(Integer item) {
    checkTurn("onNext");
    insideOnNext.incrementAndGet();
    items.add(item);
    insideOnNext.decrementAndGet();
  }

  @Override
  public void onError(Throwable failure) {
    end("onError", Optional.of(failure));
  }

  @Override
  public void onComplete() {
    end("onComplete", Optional.empty());
  }

  public void request(long n) {
    subscription.request(n);
  }

  public void cancel() {
    subscription.cancel();
  }

  public boolean hasEnded() {
    return !endings.entries().isEmpty();
  }

  /** Blocks until the terminal signal, and returns its failure if it has one. */
  public Optional<Throwable> blockUntilEnded() {
    return endings.blockUntil("a terminal signal", all -> !all.isEmpty()).get(0);
  }

  /** Blocks until {@code onComplete}, and returns the items that came before it. */
  public List<Integer> completion() {
    blockUntilEnded().ifPresent(failure -> fail("The subscription failed: " + failure, failure));
    return items.entries();
  }

  /** Blocks until {@code onError}, and returns its failure. */
  public Throwable failure() {
    Throwable failure = blockUntilEnded().orElse(null);
    assertNotNull(failure, () -> "The subscription completed, with " + items.entries());
    return failure;
  }

  public void assertNoBreach() {
    assertEquals(List.of(), breaches.entries(), "Breaches of the protocol");
  }

  private void end(String signal, Optional<Throwable> failure) {
    checkTurn(signal);
    trace.add(signal);
    endings.add(failure);
  }

  private void checkTurn(String signal) {
    if (subscription == null) {
      breaches.add(signal + " before onSubscribe");
    }
    if (insideOnNext.get() > 0) {
      breaches.add(signal + " during onNext");
    }
    if (hasEnded()) {
      breaches.add(signal + " after the terminal signal");
    }
  }
}
