package dev.loopbridge.reactor.internal.transaction;

import static java.util.Objects.requireNonNull;

import dev.loopbridge.reactor.internal.Relay;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Subscription;
import reactor.core.CoreSubscriber;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.Scannable;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import reactor.util.context.Context;

/**
 * Holds a cancel back while the operator of a {@code within} is beginning a transaction. If it were
 * cancelled then, Spring would drop the new connection without a rollback or a release. The cancel
 * is sent when the operator subscribes to the body. The caller does not wait for that.
 */
public final class BeginGuard<T> extends Mono<T> {
  private final Mono<T> operated;

  // Under this monitor.
  private boolean bodyIsSubscribed;
  private @Nullable Subscription heldBackFrom;

  private final Disposable.Swap deadline = Disposables.swap();

  private BeginGuard(Function<Mono<T>, Mono<T>> operator, Mono<T> body) {
    Mono<T> watched =
        body.doOnSubscribe(any -> onBodySubscribed()).doOnError(any -> onBodyFailed());
    this.operated = requireNonNull(operator.apply(watched), "The operator returned null.");
  }

  public static <T> Mono<T> apply(Function<Mono<T>, Mono<T>> operator, Mono<T> body) {
    return SpringTx.isPresent() ? new BeginGuard<>(operator, body) : operator.apply(body);
  }

  private void onBodySubscribed() {
    synchronized (this) {
      bodyIsSubscribed = true;
    }
    sendHeldCancel();
  }

  /** A retry may begin another transaction. */
  private synchronized void onBodyFailed() {
    bodyIsSubscribed = false;
  }

  private void cancel(Subscription upstream) {
    if (entersTransaction(upstream) && holdBack(upstream)) {
      deadline.update(Schedulers.parallel()
          .schedule(
              this::sendHeldCancel, Transaction.CLEAN_UP_LIMIT.toSeconds(), TimeUnit.SECONDS));
    } else {
      upstream.cancel();
    }
  }

  private synchronized boolean holdBack(Subscription upstream) {
    heldBackFrom = bodyIsSubscribed ? null : upstream;
    return heldBackFrom != null;
  }

  private void sendHeldCancel() {
    Subscription upstream;
    synchronized (this) {
      upstream = heldBackFrom;
      heldBackFrom = null;
    }
    if (upstream != null) {
      deadline.dispose();
      upstream.cancel();
    }
  }

  private static boolean entersTransaction(Subscription upstream) {
    Scannable last = Scannable.from(upstream);
    return Stream.concat(Stream.of(last), last.parents())
        .anyMatch(stage -> stage instanceof CoreSubscriber<?> subscriber
            && SpringTx.isIn(subscriber.currentContext())
            && !TransactionView.isUnsuspendedIn(subscriber.currentContext()));
  }

  @Override
  public void subscribe(CoreSubscriber<? super T> actual) {
    operated.subscribe(new CoreSubscriber<T>() {
      @Override
      public Context currentContext() {
        return actual.currentContext();
      }

      @Override
      public void onSubscribe(Subscription upstream) {
        actual.onSubscribe(new Relay(upstream, () -> cancel(upstream)));
      }

      @Override
      public void onNext(T item) {
        actual.onNext(item);
      }

      @Override
      public void onError(Throwable error) {
        deadline.dispose();
        actual.onError(error);
      }

      @Override
      public void onComplete() {
        deadline.dispose();
        actual.onComplete();
      }
    });
  }

  @Override
  public String toString() {
    return operated.toString();
  }
}
