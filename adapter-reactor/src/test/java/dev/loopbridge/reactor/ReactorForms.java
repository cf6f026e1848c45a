package dev.loopbridge.reactor;

import static dev.loopbridge.Async.await;
import static dev.loopbridge.contract.Form.StreamBuilder.emitting;
import static dev.loopbridge.contract.Steps.raise;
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
import static dev.loopbridge.reactor.ReactorBridge.await;
import static dev.loopbridge.reactor.ReactorBridge.awaitCompletion;
import static dev.loopbridge.reactor.ReactorBridge.awaitFirst;
import static dev.loopbridge.reactor.ReactorBridge.awaitLast;
import static dev.loopbridge.reactor.ReactorBridge.awaitList;
import static dev.loopbridge.reactor.ReactorBridge.awaitOptional;
import static dev.loopbridge.reactor.ReactorBridge.awaitSingle;
import static dev.loopbridge.reactor.ReactorBridge.flux;
import static dev.loopbridge.reactor.ReactorBridge.forEach;
import static dev.loopbridge.reactor.ReactorBridge.iterate;
import static dev.loopbridge.reactor.ReactorBridge.mono;
import static dev.loopbridge.reactor.ReactorBridge.runWithin;
import static dev.loopbridge.reactor.ReactorBridge.toFuture;
import static dev.loopbridge.reactor.ReactorBridge.within;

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
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.reactivestreams.Publisher;
import org.reactivestreams.Subscriber;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Hooks;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Operators;
import reactor.test.scheduler.VirtualTimeScheduler;
import reactor.util.concurrent.Queues;
import reactor.util.context.Context;

/** {@link ReactorBridge}, described for the shared tests. */
final class ReactorForms implements Bridge {
  private static final int PREFETCH = 32;

  @Override
  public Class<?> facade() {
    return ReactorBridge.class;
  }

  @Override
  public List<Form> forms() {
    return Stream.of(awaits(), iterations(), builders(), sources())
        .flatMap(List::stream)
        .toList();
  }

  private static List<Form> awaits() {
    return List.of(
        new AwaitForm("await(Mono)", with(), (s, l) -> l.deliver(await(asMono(s)))),
        new AwaitForm(
            "awaitOptional(Mono)",
            with(),
            (s, l) -> awaitOptional(asMono(s)).ifPresent(l::deliver)),
        new AwaitForm(
            "awaitSingle", with(MANY, NEEDS_ITEM, ONLY), (s, l) -> l.deliver(awaitSingle(s))),
        new AwaitForm(
            "awaitFirst", with(MANY, NEEDS_ITEM, FIRST), (s, l) -> l.deliver(awaitFirst(s))),
        new AwaitForm("awaitLast", with(MANY, NEEDS_ITEM, LAST), (s, l) -> l.deliver(awaitLast(s))),
        new AwaitForm("awaitList", with(MANY), (s, l) -> awaitList(s).forEach(l::deliver)),
        new AwaitForm(
            "awaitCompletion(source without its items)",
            Set.of(NO_VALUE),
            (s, l) -> awaitCompletion(Flux.from(s).handle((item, sink) -> {}))),
        new Form.UsingForm(
            "using", with(), (s, use, release) -> ReactorBridge.using(asMono(s), use, release)),
        new FutureForm("toFuture(Mono)", with(), s -> toFuture(asMono(s))));
  }

  private static List<Form> iterations() {
    int usual = Queues.SMALL_BUFFER_SIZE;
    return List.of(
        new IteratorForm("iterate(source)", with(), usual, (s, onDiscard) -> iterate(s)),
        new IteratorForm(
            "iterate(source, onDiscard)", with(), usual, (s, onDiscard) -> iterate(s, onDiscard)),
        new IteratorForm("iterate(source, 1)", with(), 1, (s, onDiscard) -> iterate(s, 1)),
        new IteratorForm(
            "iterate(source, 32, onDiscard)",
            with(),
            PREFETCH,
            (s, onDiscard) -> iterate(s, PREFETCH, onDiscard)),
        new ForEachForm(
            "forEach(source, action)", with(), (s, onDiscard, action) -> forEach(s, action)),
        new ForEachForm("forEach(source, onDiscard, action)", with(), ReactorBridge::forEach));
  }

  private static List<Form> builders() {
    return List.of(
        new BuilderForm("mono(body)", with(), body -> mono(body)),
        new LoopBuilder("mono(loop, body)", with(), (loop, body) -> mono(loop, body)),
        new StreamBuilder("flux(body)", with(), ReactorBridge::flux),
        new LoopBuilder("flux(loop, body)", with(MANY), (loop, body) -> flux(loop, emitting(body))),
        new BuilderForm("within(identity, body)", with(), body -> mono(() -> within(m -> m, body))),
        new BuilderForm(
            "runWithin(identity, body)",
            Set.of(NO_VALUE),
            body -> mono(() -> runWithin(m -> m, body::await)).cast(Integer.class)),
        new View("toMono", with(), ReactorBridge::toMono),
        new CollectionForm("toFlux", with(), ReactorBridge::toFlux),
        new CollectionForm("toFluxInOrder", with(IN_ORDER), ReactorBridge::toFluxInOrder));
  }

  private static List<Form> sources() {
    Set<Trait> ready = Set.of(READY);
    return List.of(
        new SourceKind("scalar Mono", ready, () -> Mono.just(1), Mono::empty, Mono::error),
        new SourceKind("scalar Flux", ready, () -> Flux.just(1), Flux::empty, Flux::error),
        new SourceKind(
            "Mono.fromCallable",
            ready,
            () -> Mono.fromCallable(() -> 1),
            () -> Mono.fromCallable(() -> null),
            failure -> Mono.fromCallable(() -> raise(failure))),
        new SourceKind(
            "fuseable chain",
            ready,
            () -> Flux.range(0, 1).map(i -> i + 1),
            () -> Flux.range(0, 2).filter(i -> i < 0),
            failure -> Flux.range(0, 2).handle((i, sink) -> sink.error(failure))));
  }

  /** Every Reactor form has back-pressure and a discard hook. */
  private static Set<Trait> with(Trait... more) {
    return Form.union(Set.of(BACKPRESSURE, DISCARDS), more);
  }

  /** Unlike {@code Mono.from}, this passes each signal on as it is. */
  private static Mono<Integer> asMono(Publisher<Integer> source) {
    return Mono.fromDirect(source);
  }

  @Override
  public List<Object> sampleArguments() {
    return List.of(Mono.just(1), Flux.just(1));
  }

  @Override
  public void subscribe(
      Publisher<Integer> publisher, Subscriber<Integer> subscriber, Consumer<Integer> onDiscard) {
    // A cast would fail unseen, as Reactor only logs what a discard hook throws.
    Context context = Operators.enableOnDiscard(Context.empty(), item -> {
      if (item instanceof Integer number) {
        onDiscard.accept(number);
      } else {
        Operators.onErrorDropped(new AssertionError("Discarded " + item), Context.empty());
      }
    });
    publisher.subscribe(new Direct(subscriber, context));
  }

  @Override
  public boolean hasDiscardHook() {
    return true;
  }

  @Override
  public AutoCloseable captureErrors(Consumer<Throwable> handler) {
    Hooks.onErrorDropped(handler);
    return Hooks::resetOnErrorDropped;
  }

  @Override
  public VirtualClock virtualClock() {
    VirtualTimeScheduler scheduler = VirtualTimeScheduler.getOrSet();
    return new VirtualClock() {
      @Override
      public void advance(Duration duration) {
        scheduler.advanceTimeBy(duration);
      }

      @Override
      public Publisher<Integer> timer(Duration delay) {
        return Mono.delay(delay).map(tick -> 1);
      }

      @Override
      public void close() {
        VirtualTimeScheduler.reset();
      }
    };
  }

  private static final class Direct extends Forwarding implements CoreSubscriber<Integer> {
    private final Context context;

    Direct(Subscriber<Integer> actual, Context context) {
      super(actual);
      this.context = context;
    }

    @Override
    public Context currentContext() {
      return context;
    }
  }
}
