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
 * Keeps a cancel from the operator of one {@code within} while that is beginning a transaction.
 * Spring would drop the connection that it has just taken, without a rollback or a release. The
 * cancel follows when the operator subscribes to the body, and the caller does not wait for it.
 */
public final class BeginGuard<T> extends Mono<T> {
  private final Mono<T> operated;

  // Under this monitor.
  private boolean bodyIsSubscribed;
  private @Nullable Subscription keptFrom;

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
    sendKeptCancel();
  }

  /** A retry may begin another transaction. */
  private synchronized void onBodyFailed() {
    bodyIsSubscribed = false;
  }

  private void cancel(Subscription upstream) {
    if (entersTransaction(upstream) && keep(upstream)) {
      deadline.update(Schedulers.parallel()
          .schedule(this::sendKeptCancel, Transaction.PATIENCE.toSeconds(), TimeUnit.SECONDS));
    } else {
      upstream.cancel();
    }
  }

  private synchronized boolean keep(Subscription upstream) {
    keptFrom = bodyIsSubscribed ? null : upstream;
    return keptFrom != null;
  }

  private void sendKeptCancel() {
    Subscription upstream;
    synchronized (this) {
      upstream = keptFrom;
      keptFrom = null;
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
            && !TransactionView.isUndisturbedIn(subscriber.currentContext()));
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
