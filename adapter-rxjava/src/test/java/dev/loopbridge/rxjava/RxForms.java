package dev.loopbridge.rxjava;

import static dev.loopbridge.Async.await;
import static dev.loopbridge.contract.Form.StreamBuilder.emitting;
import static dev.loopbridge.contract.Trait.BACKPRESSURE;
import static dev.loopbridge.contract.Trait.DISCARDS;
import static dev.loopbridge.contract.Trait.FIRST;
import static dev.loopbridge.contract.Trait.IN_ORDER;
import static dev.loopbridge.contract.Trait.LAST;
import static dev.loopbridge.contract.Trait.MANY;
import static dev.loopbridge.contract.Trait.NEEDS_ITEM;
import static dev.loopbridge.contract.Trait.NO_VALUE;
import static dev.loopbridge.contract.Trait.ONLY;
import static dev.loopbridge.contract.Trait.READY;
import static dev.loopbridge.rxjava.RxBridge.await;
import static dev.loopbridge.rxjava.RxBridge.awaitFirst;
import static dev.loopbridge.rxjava.RxBridge.awaitLast;
import static dev.loopbridge.rxjava.RxBridge.awaitList;
import static dev.loopbridge.rxjava.RxBridge.awaitSingle;
import static dev.loopbridge.rxjava.RxBridge.completable;
import static dev.loopbridge.rxjava.RxBridge.flowable;
import static dev.loopbridge.rxjava.RxBridge.forEach;
import static dev.loopbridge.rxjava.RxBridge.iterate;
import static dev.loopbridge.rxjava.RxBridge.maybe;
import static dev.loopbridge.rxjava.RxBridge.observable;
import static dev.loopbridge.rxjava.RxBridge.single;
import static dev.loopbridge.rxjava.RxBridge.toCompletable;
import static dev.loopbridge.rxjava.RxBridge.toFuture;
import static dev.loopbridge.rxjava.RxBridge.toMaybe;
import static dev.loopbridge.rxjava.RxBridge.toObservable;
import static dev.loopbridge.rxjava.RxBridge.toSingle;

import dev.loopbridge.contract.Bridge;
import dev.loopbridge.contract.Bridge.VirtualClock;
import dev.loopbridge.contract.Form;
import dev.loopbridge.contract.Form.AwaitForm;
import dev.loopbridge.contract.Form.BuilderForm;
import dev.loopbridge.contract.Form.CollectionForm;
import dev.loopbridge.contract.Form.ForEachForm;
import dev.loopbridge.contract.Form.FutureForm;
import dev.loopbridge.contract.Form.IteratorForm;
import dev.loopbridge.contract.Form.LoopBuilder;
import dev.loopbridge.contract.Form.SourceKind;
import dev.loopbridge.contract.Form.StreamBuilder;
import dev.loopbridge.contract.Form.View;
import dev.loopbridge.contract.Trait;
import io.reactivex.rxjava3.core.BackpressureStrategy;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.core.FlowableSubscriber;
import io.reactivex.rxjava3.core.Maybe;
import io.reactivex.rxjava3.core.Observable;
import io.reactivex.rxjava3.core.Single;
import io.reactivex.rxjava3.exceptions.UndeliverableException;
import io.reactivex.rxjava3.plugins.RxJavaPlugins;
import io.reactivex.rxjava3.schedulers.TestScheduler;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.reactivestreams.Publisher;
import org.reactivestreams.Subscriber;

/** {@link RxBridge}, described for the shared tests. */
final class RxForms implements Bridge {
  private static final int PREFETCH = 32;

  @Override
  public Class<?> facade() {
    return RxBridge.class;
  }

  @Override
  public List<Form> forms() {
    return Stream.of(loneValues(), flowables(), observables(), builders(), views(), sources())
        .flatMap(List::stream)
        .toList();
  }

  private static List<Form> loneValues() {
    return List.of(
        new AwaitForm("await(Single)", Set.of(NEEDS_ITEM), (s, l) -> l.deliver(await(asSingle(s)))),
        new Form.UsingForm(
            "using",
            Set.of(),
            (s, use, release) ->
                RxBridge.using(asSingle(s), use, item -> asCompletable(release.apply(item)))),
        new AwaitForm("await(Maybe)", Set.of(), (s, l) -> l.deliver(await(asMaybe(s)))),
        new AwaitForm("await(Completable)", Set.of(NO_VALUE), (s, l) -> await(asCompletable(s))),
        new FutureForm("toFuture(Single)", Set.of(NEEDS_ITEM), s -> toFuture(asSingle(s))),
        new FutureForm("toFuture(Maybe)", Set.of(), s -> toFuture(asMaybe(s))),
        new FutureForm("toFuture(Completable)", Set.of(NO_VALUE), s -> toFuture(asCompletable(s))));
  }

  private static List<Form> flowables() {
    Set<Trait> plain = Set.of(MANY, BACKPRESSURE);
    Set<Trait> discarding = Form.union(plain, DISCARDS);
    int usual = Flowable.bufferSize();
    return List.of(
        new AwaitForm(
            "awaitSingle(Flowable)",
            Form.union(plain, NEEDS_ITEM, ONLY),
            (s, l) -> l.deliver(awaitSingle(asFlowable(s)))),
        new AwaitForm(
            "awaitFirst(Flowable)",
            Form.union(plain, NEEDS_ITEM, FIRST),
            (s, l) -> l.deliver(awaitFirst(asFlowable(s)))),
        new AwaitForm(
            "awaitLast(Flowable)",
            Form.union(plain, NEEDS_ITEM, LAST),
            (s, l) -> l.deliver(awaitLast(asFlowable(s)))),
        new AwaitForm(
            "awaitList(Flowable)", plain, (s, l) -> awaitList(asFlowable(s)).forEach(l::deliver)),
        new IteratorForm("iterate(Flowable)", plain, usual, (s, hook) -> iterate(asFlowable(s))),
        new IteratorForm("iterate(Flowable, 1)", plain, 1, (s, hook) -> iterate(asFlowable(s), 1)),
        new IteratorForm(
            "iterate(Flowable, onDiscard)",
            discarding,
            usual,
            (s, hook) -> iterate(asFlowable(s), hook)),
        new IteratorForm(
            "iterate(Flowable, 32, onDiscard)",
            discarding,
            PREFETCH,
            (s, hook) -> iterate(asFlowable(s), PREFETCH, hook)),
        new ForEachForm(
            "forEach(Flowable)", plain, (s, hook, action) -> forEach(asFlowable(s), action)),
        new ForEachForm(
            "forEach(Flowable, onDiscard)",
            discarding,
            (s, hook, action) -> forEach(asFlowable(s), hook, action)));
  }

  private static List<Form> observables() {
    Set<Trait> plain = Set.of(MANY);
    return List.of(
        new AwaitForm(
            "awaitSingle(Observable)",
            Form.union(plain, NEEDS_ITEM, ONLY),
            (s, l) -> l.deliver(awaitSingle(asObservable(s)))),
        new AwaitForm(
            "awaitFirst(Observable)",
            Form.union(plain, NEEDS_ITEM, FIRST),
            (s, l) -> l.deliver(awaitFirst(asObservable(s)))),
        new AwaitForm(
            "awaitLast(Observable)",
            Form.union(plain, NEEDS_ITEM, LAST),
            (s, l) -> l.deliver(awaitLast(asObservable(s)))),
        new AwaitForm(
            "awaitList(Observable)",
            plain,
            (s, l) -> awaitList(asObservable(s)).forEach(l::deliver)),
        new IteratorForm("iterate(Observable)", plain, 0, (s, hook) -> iterate(asObservable(s))),
        new IteratorForm(
            "iterate(Observable, BUFFER)",
            plain,
            0,
            (s, hook) -> iterate(asObservable(s), BackpressureStrategy.BUFFER)),
        new ForEachForm(
            "forEach(Observable)", plain, (s, hook, action) -> forEach(asObservable(s), action)));
  }

  private static List<Form> builders() {
    return List.of(
        new BuilderForm("maybe(body)", Set.of(), body -> maybe(body).toFlowable()),
        new BuilderForm("single(body)", Set.of(NEEDS_ITEM), body -> single(body).toFlowable()),
        new BuilderForm(
            "completable(body)",
            Set.of(NO_VALUE),
            body -> completable(body::await).toFlowable()),
        new StreamBuilder("flowable(body)", Set.of(BACKPRESSURE), RxBridge::flowable),
        new StreamBuilder("observable(body)", Set.of(), body -> unbuffered(observable(body))),
        new LoopBuilder(
            "maybe(loop, body)", Set.of(), (loop, body) -> maybe(loop, body).toFlowable()),
        new LoopBuilder(
            "single(loop, body)",
            Set.of(NEEDS_ITEM),
            (loop, body) -> single(loop, body).toFlowable()),
        new LoopBuilder(
            "completable(loop, body)",
            Set.of(NO_VALUE),
            (loop, body) -> completable(loop, body::await).toFlowable()),
        new LoopBuilder(
            "flowable(loop, body)",
            Set.of(MANY, BACKPRESSURE),
            (loop, body) -> flowable(loop, emitting(body))),
        new LoopBuilder(
            "observable(loop, body)",
            Set.of(MANY),
            (loop, body) -> unbuffered(observable(loop, emitting(body)))));
  }

  private static List<Form> views() {
    return List.of(
        new View("toSingle", Set.of(NEEDS_ITEM), future -> toSingle(future).toFlowable()),
        new View("toMaybe", Set.of(), future -> toMaybe(future).toFlowable()),
        new View(
            "toCompletable", Set.of(NO_VALUE), future -> toCompletable(future).toFlowable()),
        new CollectionForm("toFlowable", Set.of(BACKPRESSURE), RxBridge::toFlowable),
        new CollectionForm(
            "toFlowableInOrder", Set.of(BACKPRESSURE, IN_ORDER), RxBridge::toFlowableInOrder),
        new CollectionForm("toObservable", Set.of(), work -> unbuffered(toObservable(work))));
  }

  private static List<Form> sources() {
    return List.of(new SourceKind(
        "scalar Flowable",
        Set.of(READY),
        () -> Flowable.just(1),
        Flowable::empty,
        Flowable::error));
  }

  // These conversions pass each cancel and terminal signal on, and none of them cancels by itself.

  private static Flowable<Integer> asFlowable(Publisher<Integer> source) {
    return Flowable.fromPublisher(source);
  }

  private static Observable<Integer> asObservable(Publisher<Integer> source) {
    return Observable.fromPublisher(source);
  }

  private static Single<Integer> asSingle(Publisher<Integer> source) {
    return asFlowable(source).lastOrError();
  }

  private static Maybe<Integer> asMaybe(Publisher<Integer> source) {
    return asFlowable(source).lastElement();
  }

  private static Completable asCompletable(Publisher<Integer> source) {
    return Completable.fromPublisher(source);
  }

  private static Publisher<Integer> unbuffered(Observable<Integer> observable) {
    return observable.toFlowable(BackpressureStrategy.MISSING);
  }

  @Override
  public List<Object> sampleArguments() {
    return List.of(
        Single.just(1),
        Maybe.just(1),
        Completable.complete(),
        Flowable.just(1),
        Observable.just(1),
        BackpressureStrategy.BUFFER);
  }

  @Override
  public void subscribe(
      Publisher<Integer> publisher, Subscriber<Integer> subscriber, Consumer<Integer> onDiscard) {
    publisher.subscribe(new Direct(subscriber));
  }

  @Override
  public boolean hasDiscardHook() {
    return false;
  }

  @Override
  public AutoCloseable captureErrors(Consumer<Throwable> handler) {
    RxJavaPlugins.setErrorHandler(error ->
        handler.accept(error instanceof UndeliverableException ? error.getCause() : error));
    return () -> RxJavaPlugins.setErrorHandler(null);
  }

  @Override
  public VirtualClock virtualClock() {
    TestScheduler scheduler = new TestScheduler();
    RxJavaPlugins.setComputationSchedulerHandler(real -> scheduler);
    return new VirtualClock() {
      @Override
      public void advance(Duration duration) {
        scheduler.advanceTimeBy(duration.toNanos(), TimeUnit.NANOSECONDS);
      }

      @Override
      public Publisher<Integer> timer(Duration delay) {
        return Flowable.timer(delay.toNanos(), TimeUnit.NANOSECONDS).map(tick -> 1);
      }

      @Override
      public void close() {
        RxJavaPlugins.setComputationSchedulerHandler(null);
      }
    };
  }

  private static final class Direct extends Forwarding implements FlowableSubscriber<Integer> {
    Direct(Subscriber<Integer> actual) {
      super(actual);
    }
  }
}
