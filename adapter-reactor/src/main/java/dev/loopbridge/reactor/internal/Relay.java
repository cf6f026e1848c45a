package dev.loopbridge.reactor.internal;

import org.reactivestreams.Subscription;

/** A subscription that passes requests on, and leaves the cancel to {@code onCancel}. */
public record Relay(Subscription upstream, Runnable onCancel) implements Subscription {
  @Override
  public void request(long n) {
    upstream.request(n);
  }

  @Override
  public void cancel() {
    onCancel.run();
  }
}
