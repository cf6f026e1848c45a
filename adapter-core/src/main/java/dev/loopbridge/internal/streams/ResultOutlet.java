package dev.loopbridge.internal.streams;

import dev.loopbridge.Coroutine;
import dev.loopbridge.internal.kernel.Ledger;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Subscriber;

/** Runs a body that has at most one value. */
class ResultOutlet<T> extends BodyOutlet<T> {
  private final Coroutine<? extends @Nullable T> body;

  ResultOutlet(
      Subscriber<? super T> subscriber,
      Host host,
      Ledger ledger,
      Coroutine<? extends @Nullable T> body) {
    super(subscriber, host, ledger);
    this.body = body;
  }

  @Override
  final @Nullable T runBody() throws Exception {
    return body.await();
  }
}
