package dev.loopbridge.rxjava;

import static java.util.Objects.requireNonNull;

import dev.loopbridge.AsyncConsumer;
import dev.loopbridge.AsyncFunction;
import dev.loopbridge.AsyncIterator;
import dev.loopbridge.Awaitable;
import dev.loopbridge.Coroutine;
import dev.loopbridge.EventLoop;
import dev.loopbridge.Future;
import dev.loopbridge.Producer;
import dev.loopbridge.internal.streams.Awaits;
import dev.loopbridge.internal.streams.Builder;
import dev.loopbridge.internal.streams.Demand;
import dev.loopbridge.internal.streams.Origin;
import io.reactivex.rxjava3.core.BackpressureStrategy;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.core.Maybe;
import io.reactivex.rxjava3.core.Observable;
import io.reactivex.rxjava3.core.Single;
import io.reactivex.rxjava3.exceptions.MissingBackpressureException;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The bridge to RxJava 3, to be imported statically.
 *
 * <p><b>Awaits</b> must be called in a coroutine. Each subscribes at once and ends on the source's
 * last signal, throwing its error as it is. Cancelling the task disposes of the subscription.
 * A buffer that reactor-netty lends arrives as a copy that needs no release.
 *
 * <p><b>Builders</b> are cold: each subscription runs the body anew. The last signal waits for the
 * tasks and {@code toFuture}s that the body started. Disposing of the subscription cancels them all.
 *
 * <p>A {@code single}, {@code maybe} or {@code completable} that is awaited directly runs on the
 * caller's thread and loop. Any other body has a thread of its own, and a loop of its own unless one
 * is given. {@code subscribe} then returns once the body has suspended, ended or blocked, or after a
 * second, and so does the signal that ends a one-value await. Neither waits on a thread that Reactor
 * marks as non-blocking, or that RxJava does under {@code setFailOnNonBlockingScheduler}.
 *
 * <pre>{@code
 * Single<Receipt> checkOut(String cartId) {
 *   return single(() -> {
 *     Cart cart = await(carts.find(cartId));
 *     await(stock.reserve(cart));
 *     return await(payments.charge(cart));
 *   });
 * }
 * }</pre>
 */
public final class RxBridge {
  private static final int OBSERVABLE_BUFFER = 1 << 20;

  private static final Awaits AWAITS = new Awaits(RxConnector.INSTANCE);
  private static final Demand DEFAULT_DEMAND = new Demand(Flowable.bufferSize());
  private static final Demand OBSERVABLE_DEMAND = new Demand(OBSERVABLE_BUFFER, RxBridge::overflow);

  private RxBridge() {}

  /** Returns the value of {@code source}. */
  public static <T> T await(Single<T> source) throws Exception {
    T value = AWAITS.nullable("await()", RxSource.of(source));
    if (value == null) {
      throw OneValue.noValue(); // Only a builder that ran on this thread can get here.
    }
    return value;
  }

  /** Returns the value of {@code source}, or null if it is empty. */
  public static <T> @Nullable T await(Maybe<T> source) throws Exception {
    return AWAITS.nullable("await()", RxSource.of(source));
  }

  /** Returns when {@code source} has completed. */
  public static void await(Completable source) throws Exception {
    AWAITS.nullable("await()", RxSource.of(source));
  }

  /**
   * Returns the only item of {@code source} once it has completed.
   *
   * @throws java.util.NoSuchElementException if it has none
   * @throws IllegalArgumentException if it has several
   */
  public static <T> T awaitSingle(Flowable<T> source) throws Exception {
    return AWAITS.single("awaitSingle()", RxSource.of(source));
  }

  /** As {@link #awaitSingle(Flowable)}. */
  public static <T> T awaitSingle(Observable<T> source) throws Exception {
    return AWAITS.single("awaitSingle()", RxSource.of(source));
  }

  /**
   * Returns the first item of {@code source}, and cancels it: the only await that does.
   *
   * @throws java.util.NoSuchElementException if it has none
   */
  public static <T> T awaitFirst(Flowable<T> source) throws Exception {
    return AWAITS.first(RxSource.of(source));
  }

  /** As {@link #awaitFirst(Flowable)}. */
  public static <T> T awaitFirst(Observable<T> source) throws Exception {
    return AWAITS.first(RxSource.of(source));
  }

  /**
   * Returns the last item of {@code source}.
   *
   * @throws java.util.NoSuchElementException if it has none
   */
  public static <T> T awaitLast(Flowable<T> source) throws Exception {
    return AWAITS.last(RxSource.of(source));
  }

  /** As {@link #awaitLast(Flowable)}. */
  public static <T> T awaitLast(Observable<T> source) throws Exception {
    return AWAITS.last(RxSource.of(source));
  }

  /** Returns all items of {@code source}, in a list that is the caller's to change. */
  public static <T> List<T> awaitList(Flowable<T> source) throws Exception {
    return AWAITS.list(RxSource.of(source));
  }

  /** As {@link #awaitList(Flowable)}. */
  public static <T> List<T> awaitList(Observable<T> source) throws Exception {
    return AWAITS.list(RxSource.of(source));
  }

  /**
   * Subscribes now, and returns a future of the value, for {@code gather}, {@code zip} or {@code
   * race}. It needs no thread, and is owned as a task is. Cancelling it disposes of the source.
   */
  public static <T> Future<T> toFuture(Single<T> source) {
    return AWAITS.toFuture(RxSource.of(source));
  }

  /** As {@link #toFuture(Single)}, with null for an empty source. */
  public static <T> Future<@Nullable T> toFuture(Maybe<T> source) {
    return AWAITS.toFuture(RxSource.of(source));
  }

  /** As {@link #toFuture(Single)}, with null for completion. */
  public static Future<@Nullable Void> toFuture(Completable source) {
    return AWAITS.toFuture(RxSource.of(source));
  }

  /**
   * Subscribes now, and returns the items, with RxJava's default prefetch. Buffered items come before
   * an error. Closing the iterator cancels the source.
   */
  public static <T> AsyncIterator<T> iterate(Flowable<T> source) {
    return AWAITS.iterate(RxSource.of(source), DEFAULT_DEMAND, null);
  }

  /** As {@link #iterate(Flowable)}, at most {@code prefetch} items ahead of the reader. */
  public static <T> AsyncIterator<T> iterate(Flowable<T> source, int prefetch) {
    return AWAITS.iterate(RxSource.of(source), new Demand(prefetch), null);
  }

  /** As {@link #iterate(Flowable)}. Items that are not read go to {@code onDiscard}, on any thread. */
  public static <T> AsyncIterator<T> iterate(Flowable<T> source, Consumer<? super T> onDiscard) {
    return iterate(source, DEFAULT_DEMAND.prefetch(), onDiscard);
  }

  /** As {@link #iterate(Flowable, Consumer)}, at most {@code prefetch} items ahead. */
  public static <T> AsyncIterator<T> iterate(
      Flowable<T> source, int prefetch, Consumer<? super T> onDiscard) {
    return AWAITS.iterate(
        RxSource.of(source), new Demand(prefetch), requireNonNull(onDiscard, "onDiscard"));
  }

  /**
   * As {@link #iterate(Flowable)}. An Observable cannot be slowed, so this buffers up to 2<sup>20</sup>
   * items; after those it fails with {@link MissingBackpressureException}. It never drops one.
   */
  public static <T> AsyncIterator<T> iterate(Observable<T> source) {
    return AWAITS.iterate(RxSource.of(source), OBSERVABLE_DEMAND, null);
  }

  /** As {@link #iterate(Flowable)}, with {@code strategy} for what exceeds the prefetch. */
  public static <T> AsyncIterator<T> iterate(Observable<T> source, BackpressureStrategy strategy) {
    return iterate(
        requireNonNull(source, "source").toFlowable(requireNonNull(strategy, "strategy")));
  }

  /** Runs {@code action} on each item in turn. If that throws, the source is cancelled. */
  public static <T> void forEach(Flowable<T> source, AsyncConsumer<? super T> action)
      throws Exception {
    AWAITS.forEach(RxSource.of(source), DEFAULT_DEMAND, null, action);
  }

  /** As {@link #forEach(Flowable, AsyncConsumer)}, with items that it never sees discarded. */
  public static <T> void forEach(
      Flowable<T> source, Consumer<? super T> onDiscard, AsyncConsumer<? super T> action)
      throws Exception {
    AWAITS.forEach(
        RxSource.of(source), DEFAULT_DEMAND, requireNonNull(onDiscard, "onDiscard"), action);
  }

  /** As {@link #forEach(Flowable, AsyncConsumer)}, buffering as {@link #iterate(Observable)} does. */
  public static <T> void forEach(Observable<T> source, AsyncConsumer<? super T> action)
      throws Exception {
    AWAITS.forEach(RxSource.of(source), OBSERVABLE_DEMAND, null, action);
  }

  /**
   * Awaits a resource, runs {@code use} with it, and awaits its release: once and uncancellably,
   * whether {@code use} returns, throws or is cancelled. A failed release is thrown, or suppressed
   * in what {@code use} threw.
   *
   * <p>A cancel ends the wait for {@code acquire} at once, but never disposes of it, since RxJava
   * would drop a late resource in silence. That resource is released when it comes, and a failure is
   * reported. Only a {@code single(...)} that is passed directly is cancelled with the caller.
   */
  public static <R, T extends @Nullable Object> T using(
      Single<R> acquire, AsyncFunction<R, T> use, Function<R, Completable> release)
      throws Exception {
    requireNonNull(release, "release");
    return AWAITS.using(
        RxSource.of(requireNonNull(acquire, "acquire")),
        use,
        resource -> RxSource.of(
            requireNonNull(release.apply(resource), "The release function returned null.")));
  }

  /** Returns a Single of the result of {@code body}. A null result signals NullPointerException. */
  public static <T> Single<T> single(Coroutine<T> body) {
    return OneValue.single(new Builder<T>(null, body));
  }

  /** As {@link #single(Coroutine)}, with all subscriptions taking turns on {@code loop}. */
  public static <T> Single<T> single(EventLoop loop, Coroutine<T> body) {
    return OneValue.single(new Builder<T>(requireNonNull(loop, "loop"), body));
  }

  /** Returns a Maybe of the result of {@code body}. A null result completes empty. */
  public static <T> Maybe<T> maybe(Coroutine<@Nullable T> body) {
    return OneValue.maybe(new Builder<T>(null, body));
  }

  /** As {@link #maybe(Coroutine)}, with all subscriptions taking turns on {@code loop}. */
  public static <T> Maybe<T> maybe(EventLoop loop, Coroutine<@Nullable T> body) {
    return OneValue.maybe(new Builder<T>(requireNonNull(loop, "loop"), body));
  }

  /** Returns a Completable that completes when {@code body} has. */
  public static Completable completable(Coroutine.OfVoid body) {
    return OneValue.completable(new Builder<>(null, requireNonNull(body, "body").asCoroutine()));
  }

  /**
   * As {@link #completable(Coroutine.OfVoid)}, with all subscriptions taking turns on {@code loop}.
   */
  public static Completable completable(EventLoop loop, Coroutine.OfVoid body) {
    return OneValue.completable(
        new Builder<>(requireNonNull(loop, "loop"), requireNonNull(body, "body").asCoroutine()));
  }

  /** Returns a Flowable of what {@code producer} emits. Each {@code emit} waits for demand. */
  public static <T> Flowable<T> flowable(Producer<T> producer) {
    return CoroutineFlowable.of(Origin.ofItems(null, producer));
  }

  /** As {@link #flowable(Producer)}, with all subscriptions taking turns on {@code loop}. */
  public static <T> Flowable<T> flowable(EventLoop loop, Producer<T> producer) {
    return CoroutineFlowable.of(Origin.ofItems(requireNonNull(loop, "loop"), producer));
  }

  /** Returns an Observable of what {@code producer} emits. There is always demand. */
  public static <T> Observable<T> observable(Producer<T> producer) {
    return CoroutineFlowable.of(Origin.ofItems(null, producer)).toObservable();
  }

  /** As {@link #observable(Producer)}, with all subscriptions taking turns on {@code loop}. */
  public static <T> Observable<T> observable(EventLoop loop, Producer<T> producer) {
    return CoroutineFlowable.of(Origin.ofItems(requireNonNull(loop, "loop"), producer))
        .toObservable();
  }

  /**
   * Returns a view of {@code future}; a null value signals NullPointerException. An observer that
   * leaves does not cancel it; {@code single(() -> await(future))} is the form that does.
   */
  public static <T> Single<T> toSingle(Future<T> future) {
    return OneValue.single(Origin.ofFuture(future));
  }

  /** As {@link #toSingle}, but empty if the value is null. */
  public static <T> Maybe<T> toMaybe(Future<@Nullable T> future) {
    return OneValue.maybe(Origin.<T>ofFuture(future));
  }

  /** As {@link #toSingle}, but without the value. */
  public static Completable toCompletable(Future<?> future) {
    return OneValue.completable(Origin.ofFuture(future));
  }

  /**
   * Returns the values of {@code work} as they come, without nulls, and fails at the first failure.
   * Coroutines all start on subscription, and are cancelled with it; futures are only viewed.
   */
  public static <T> Flowable<T> toFlowable(Collection<? extends Awaitable<? extends T>> work) {
    return CoroutineFlowable.of(Origin.ofAll(work, false));
  }

  /** As {@link #toFlowable}, with values and the failure in argument order. */
  public static <T> Flowable<T> toFlowableInOrder(
      Collection<? extends Awaitable<? extends T>> work) {
    return CoroutineFlowable.of(Origin.ofAll(work, true));
  }

  /** As {@link #toFlowable}, without back-pressure. */
  public static <T> Observable<T> toObservable(Collection<? extends Awaitable<? extends T>> work) {
    return RxBridge.<T>toFlowable(work).toObservable();
  }

  private static Throwable overflow() {
    return new MissingBackpressureException("The Observable is " + OBSERVABLE_BUFFER
        + " items ahead of its reader. Use a Flowable, or iterate(source, strategy).");
  }
}
