package dev.loopbridge.reactor;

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
import dev.loopbridge.internal.task.CurrentTask;
import dev.loopbridge.internal.task.TaskState;
import dev.loopbridge.reactor.internal.transaction.BeginGuard;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.util.concurrent.Queues;
import reactor.util.context.ContextView;

/**
 * The bridge to Project Reactor, to be imported statically.
 *
 * <p><b>Awaits</b> must be called in a coroutine. Each subscribes at once, with the task's Context,
 * and ends on the source's last signal, throwing its error as it is. Cancelling the task cancels
 * the subscription. An item that is taken but not returned goes to the Context's discard hook.
 * A Netty buffer that its source only lends, as {@code receive()} does, arrives as a copy that needs
 * no release. Behind reactor-netty's {@code retain()}, the reader gets the buffer itself to release.
 *
 * <p><b>Builders</b> are cold: each subscription runs the body anew, with the subscriber's Context.
 * The last signal waits for the tasks and {@code toFuture}s that the body started. Cancelling the
 * subscription cancels them all.
 *
 * <p>A {@code mono} that is awaited directly runs on the caller's thread and loop. Any other body has
 * a thread of its own, and a loop of its own unless one is given. {@code subscribe} then returns once
 * the body has suspended, ended or blocked, or after a second. On a non-blocking thread it returns at
 * once, and the body starts as under {@code subscribeOn}.
 *
 * <p>Reactor refuses {@code block()} in a body and its tasks, as it does on Netty's threads, because
 * that call would lose the Context and ignore a cancel. Await the source, or block in {@code toThread}.
 *
 * <p><b>A Spring transaction</b> around a body waits for its clean-up after a cancel, for ten seconds
 * at most. One that an await or {@code within} begins is hidden from the body's other tasks.
 *
 * <pre>{@code
 * Mono<Receipt> checkOut(String cartId) {
 *   return mono(() -> {
 *     Cart cart = awaitSingle(carts.find(cartId));
 *     await(stock.reserve(cart));
 *     return await(payments.charge(cart));
 *   });
 * }
 * }</pre>
 */
public final class ReactorBridge {
  private static final Awaits AWAITS = new Awaits(ReactorConnector.INSTANCE);
  private static final Demand DEFAULT_DEMAND = new Demand(Queues.SMALL_BUFFER_SIZE);

  private ReactorBridge() {}

  /** Returns the value of {@code source} once it has completed, or null if it is empty. */
  public static <T> @Nullable T await(Mono<T> source) throws Exception {
    return AWAITS.nullable("await()", source);
  }

  /** As {@link #await}, with an empty Optional for an empty source. */
  public static <T> Optional<T> awaitOptional(Mono<T> source) throws Exception {
    return Optional.ofNullable(AWAITS.nullable("awaitOptional()", source));
  }

  /**
   * Returns the only item of {@code source} once it has completed.
   *
   * @throws java.util.NoSuchElementException if it has none
   * @throws IllegalArgumentException if it has several
   */
  public static <T> T awaitSingle(Publisher<T> source) throws Exception {
    return AWAITS.single("awaitSingle()", source);
  }

  /**
   * Returns the first item of {@code source}, and cancels it: the only await that does.
   *
   * @throws java.util.NoSuchElementException if it has none
   */
  public static <T> T awaitFirst(Publisher<T> source) throws Exception {
    return AWAITS.first(source);
  }

  /**
   * Returns the last item of {@code source}, and discards the others.
   *
   * @throws java.util.NoSuchElementException if it has none
   */
  public static <T> T awaitLast(Publisher<T> source) throws Exception {
    return AWAITS.last(source);
  }

  /** Returns all items of {@code source}, in a list that is the caller's to change. */
  public static <T> List<T> awaitList(Publisher<T> source) throws Exception {
    return AWAITS.list(source);
  }

  /** Returns when {@code source} has completed. Any items go to the discard hook as they come. */
  public static void awaitCompletion(Publisher<?> source) throws Exception {
    AWAITS.completion(source);
  }

  /**
   * Subscribes now, and returns a future of the value, null if empty, for {@code gather}, {@code zip}
   * or {@code race}. It needs no thread, and is owned as a task is. Cancelling it cancels the source.
   */
  public static <T> Future<@Nullable T> toFuture(Mono<T> source) {
    return AWAITS.toFuture(source);
  }

  /**
   * Subscribes now, and returns the items, with Reactor's default prefetch. Buffered items come
   * before an error. Closing the iterator cancels the source and discards what is buffered.
   */
  public static <T> AsyncIterator<T> iterate(Publisher<T> source) {
    return AWAITS.iterate(source, DEFAULT_DEMAND, null);
  }

  /** As {@link #iterate(Publisher)}, at most {@code prefetch} items ahead of the reader. */
  public static <T> AsyncIterator<T> iterate(Publisher<T> source, int prefetch) {
    return AWAITS.iterate(source, new Demand(prefetch), null);
  }

  /**
   * As {@link #iterate(Publisher)}. Items that are not read go to {@code onDiscard}, on any thread,
   * and so do those of its type that operators upstream discard.
   */
  public static <T> AsyncIterator<T> iterate(Publisher<T> source, Consumer<? super T> onDiscard) {
    return iterate(source, DEFAULT_DEMAND.prefetch(), onDiscard);
  }

  /** As {@link #iterate(Publisher, Consumer)}, at most {@code prefetch} items ahead. */
  public static <T> AsyncIterator<T> iterate(
      Publisher<T> source, int prefetch, Consumer<? super T> onDiscard) {
    return AWAITS.iterate(source, new Demand(prefetch), requireNonNull(onDiscard, "onDiscard"));
  }

  /** Runs {@code action} on each item in turn. If that throws, the source is cancelled. */
  public static <T> void forEach(Publisher<T> source, AsyncConsumer<? super T> action)
      throws Exception {
    AWAITS.forEach(source, DEFAULT_DEMAND, null, action);
  }

  /** As {@link #forEach(Publisher, AsyncConsumer)}, with items that it never sees discarded. */
  public static <T> void forEach(
      Publisher<T> source, Consumer<? super T> onDiscard, AsyncConsumer<? super T> action)
      throws Exception {
    AWAITS.forEach(source, DEFAULT_DEMAND, requireNonNull(onDiscard, "onDiscard"), action);
  }

  /**
   * Puts Reactor operators around a block, as in {@code within(tx::transactional, body)}, and returns
   * the operator's value, null if empty.
   *
   * <p>Each subscription by the operator runs {@code body} with the operator's Context, and waits for
   * the work that it starts. It runs on the caller's thread, unless another attempt is running there.
   * The operator learns of the caller's cancel only after the body's clean-up; nor does this return,
   * or a new attempt start, before that.
   */
  public static <T> @Nullable T within(
      Function<Mono<T>, Mono<T>> operator, Coroutine<@Nullable T> body) throws Exception {
    requireNonNull(operator, "operator");
    return AWAITS.<T>within(origin -> BeginGuard.apply(operator, CoroutineMono.of(origin)), body);
  }

  /** As {@link #within}, for a body with no result. */
  public static void runWithin(Function<Mono<Void>, Mono<Void>> operator, Coroutine.OfVoid body)
      throws Exception {
    within(operator, requireNonNull(body, "body").asCoroutine());
  }

  /**
   * Awaits a resource, runs {@code use} with it, and awaits its release: once and uncancellably,
   * whether {@code use} returns, throws or is cancelled. A failed release is thrown, or suppressed
   * in what {@code use} threw.
   *
   * <p>A cancel ends the wait for {@code acquire} at once, but {@code acquire} runs on for up to ten
   * seconds. A resource that it emits meanwhile is released, and a failure is reported. Only a {@code
   * mono(...)} that is passed directly is cancelled with the caller.
   *
   * @throws java.util.NoSuchElementException if {@code acquire} is empty
   */
  public static <R, T extends @Nullable Object> T using(
      Mono<R> acquire, AsyncFunction<R, T> use, Function<R, ? extends Publisher<?>> release)
      throws Exception {
    return AWAITS.using(acquire, use, release);
  }

  /** Returns the calling task's Context, which is empty unless a subscription started it. */
  public static ContextView context() {
    TaskState<?> task = CurrentTask.orNull();
    return ContextHost.contextFor(task != null ? task : CurrentTask.caller("context()"));
  }

  /** Returns a Mono of the result of {@code body}. A null result completes empty. */
  public static <T> Mono<T> mono(Coroutine<@Nullable T> body) {
    return CoroutineMono.of(new Builder<>(null, body));
  }

  /** Returns a Mono that completes when {@code body} has. */
  public static Mono<Void> mono(Coroutine.OfVoid body) {
    return mono(requireNonNull(body, "body").asCoroutine());
  }

  /** As {@link #mono(Coroutine)}, with all subscriptions taking turns on {@code loop}. */
  public static <T> Mono<T> mono(EventLoop loop, Coroutine<@Nullable T> body) {
    return CoroutineMono.of(new Builder<>(requireNonNull(loop, "loop"), body));
  }

  /** As {@link #mono(Coroutine.OfVoid)}, with all subscriptions taking turns on {@code loop}. */
  public static Mono<Void> mono(EventLoop loop, Coroutine.OfVoid body) {
    return mono(loop, requireNonNull(body, "body").asCoroutine());
  }

  /** Returns a Flux of what {@code producer} emits. Each {@code emit} waits for demand. */
  public static <T> Flux<T> flux(Producer<T> producer) {
    return CoroutineFlux.of(Origin.ofItems(null, producer));
  }

  /** As {@link #flux(Producer)}, with all subscriptions taking turns on {@code loop}. */
  public static <T> Flux<T> flux(EventLoop loop, Producer<T> producer) {
    return CoroutineFlux.of(Origin.ofItems(requireNonNull(loop, "loop"), producer));
  }

  /**
   * Returns a view of {@code future}, empty if its value is null. A subscriber that leaves does not
   * cancel it; {@code mono(() -> await(future))} is the form that does.
   */
  public static <T> Mono<T> toMono(Future<? extends @Nullable T> future) {
    return CoroutineMono.of(Origin.ofFuture(future));
  }

  /**
   * Returns the values of {@code work} as they come, without nulls, and fails at the first failure.
   * Coroutines all start on subscription, and are cancelled with it; futures are only viewed.
   */
  public static <T> Flux<T> toFlux(Collection<? extends Awaitable<? extends T>> work) {
    return CoroutineFlux.of(Origin.ofAll(work, false));
  }

  /** As {@link #toFlux}, with values and the failure in argument order. */
  public static <T> Flux<T> toFluxInOrder(Collection<? extends Awaitable<? extends T>> work) {
    return CoroutineFlux.of(Origin.ofAll(work, true));
  }
}
