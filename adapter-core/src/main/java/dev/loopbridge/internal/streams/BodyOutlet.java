package dev.loopbridge.internal.streams;

import dev.loopbridge.CancelledError;
import dev.loopbridge.EventLoop;
import dev.loopbridge.internal.kernel.Fiber;
import dev.loopbridge.internal.kernel.Ledger;
import dev.loopbridge.internal.kernel.Loop;
import dev.loopbridge.internal.kernel.Scope;
import dev.loopbridge.internal.kernel.Threads;
import dev.loopbridge.internal.kernel.Unchecked;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Subscriber;

/** A subscription that runs a body, and sends its last signal when all the body's work has ended. */
abstract class BodyOutlet<T> extends Outlet<T> implements Scope.Listener {
  final Fiber<@Nullable Void> fiber;
  private final Scope scope;
  // Baton holder only. Kept here because a cancel may still overrule the body's return.
  private @Nullable T result;

  BodyOutlet(Subscriber<? super T> subscriber, Host host, Ledger ledger) {
    super(subscriber, host);
    fiber = new Fiber<>(ledger, null, host.withThreadLocals(() -> {
      result = runBody();
      return Unchecked.cast(null);
    }));
    fiber.context = host.environment();
    scope = new Scope(fiber, this);
  }

  /** Returns a ledger for one subscription: on {@code shared}, or else with a loop of its own. */
  static Ledger ledgerFor(@Nullable EventLoop shared, Host host) {
    Consumer<Throwable> dropped = host::onDropped;
    return shared == null
        ? new Loop(Internals.MODEL, host.clock(), Threads.FACTORY, dropped).ledger
        : new Ledger(Internals.MODEL.loopOf(shared), dropped);
  }

  /** Returns the last value, if there is one. */
  abstract @Nullable T runBody() throws Exception;

  @Override
  void start() {
    startUnder(null);
  }

  final void startUnder(@Nullable Fiber<?> parent) {
    try {
      scope.start(parent);
    } catch (RejectedExecutionException closed) {
      finish(null, closed);
    }
  }

  @Override
  void stop() {
    scope.cancel();
  }

  @Override
  public void onEnd(@Nullable Throwable error) {
    T value = result;
    result = null;
    if (error == null) {
      if (!finish(value, null) && value != null) {
        discard(value);
      }
      return;
    }
    if (value != null) {
      discard(value);
    }
    if (!finish(null, error) && !(error instanceof CancelledError)) {
      report(error);
    }
  }

  @Override
  final void discard(T item) {
    Environment.discard(Environment.of(fiber), item);
  }

  @Override
  final void report(Throwable error) {
    fiber.ledger().report(error);
  }
}
