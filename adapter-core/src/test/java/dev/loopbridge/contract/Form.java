package dev.loopbridge.contract;

import dev.loopbridge.Async;
import dev.loopbridge.AsyncConsumer;
import dev.loopbridge.AsyncFunction;
import dev.loopbridge.AsyncIterator;
import dev.loopbridge.Awaitable;
import dev.loopbridge.Coroutine;
import dev.loopbridge.EventLoop;
import dev.loopbridge.Future;
import dev.loopbridge.Producer;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.reactivestreams.Publisher;

/** One method of a bridge, or one kind of source, described over {@code org.reactivestreams}. */
public sealed interface Form {
  /** Starts with the method's name. */
  String name();

  Set<Trait> traits();

  default boolean is(Trait trait) {
    return traits().contains(trait);
  }

  /** The more general forms as which this one can be used, and is tested too. */
  default List<Form> derived() {
    return List.of();
  }

  /** Returns the traits of this form and {@code more}. */
  default Set<Trait> plus(Trait... more) {
    return union(traits(), more);
  }

  static Set<Trait> union(Set<Trait> traits, Trait... more) {
    Set<Trait> all = EnumSet.noneOf(Trait.class);
    all.addAll(traits);
    all.addAll(List.of(more));
    return all;
  }

  /** Any way to wait for a source until it has no more to give. */
  record AwaitForm(String name, Set<Trait> traits, Awaiting call) implements Form {
    /** Awaits the source, and enters what it gets in the ledger. */
    public interface Awaiting {
      void await(Publisher<Integer> source, Ledger ledger) throws Exception;
    }

    public void await(Publisher<Integer> source, Ledger ledger) throws Exception {
      call.await(source, ledger);
    }

    /** Awaits {@code source}, and returns the items that the await gave. */
    public List<Integer> await(Publisher<Integer> source) throws Exception {
      Ledger ledger = new Ledger();
      await(source, ledger);
      return ledger.delivered.entries();
    }
  }

  /** An overload of {@code toFuture}. */
  record FutureForm(String name, Set<Trait> traits, Function<Publisher<Integer>, Future<?>> call)
      implements Form {
    public Future<?> start(Publisher<Integer> source) {
      return call.apply(source);
    }

    @Override
    public List<Form> derived() {
      return List.of(new AwaitForm(
          name,
          plus(Trait.FUTURE),
          (source, ledger) -> ledger.deliver((Integer) Async.await(start(source)))));
    }
  }

  /** An overload of {@code iterate}, which asks for {@code prefetch} items if it asks at all. */
  record IteratorForm(
      String name,
      Set<Trait> traits,
      int prefetch,
      BiFunction<Publisher<Integer>, Consumer<Integer>, AsyncIterator<Integer>> call)
      implements Form {
    public AsyncIterator<Integer> open(Publisher<Integer> source, Ledger ledger) {
      return call.apply(source, ledger::discard);
    }

    @Override
    public List<Form> derived() {
      return List.of(new AwaitForm(name, plus(Trait.MANY, Trait.EACH), this::readAll));
    }

    private void readAll(Publisher<Integer> source, Ledger ledger) {
      try (AsyncIterator<Integer> items = open(source, ledger)) {
        for (Integer item : items) {
          ledger.deliver(item);
        }
      }
    }
  }

  /** An overload of {@code forEach}. */
  record ForEachForm(String name, Set<Trait> traits, Looping call) implements Form {
    /** Runs {@code action} on each item. An overload without {@code onDiscard} ignores it. */
    public interface Looping {
      void run(
          Publisher<Integer> source, Consumer<Integer> onDiscard, AsyncConsumer<Integer> action)
          throws Exception;
    }

    public void run(Publisher<Integer> source, Ledger ledger, AsyncConsumer<Integer> action)
        throws Exception {
      call.run(source, ledger::discard, action);
    }

    @Override
    public List<Form> derived() {
      return List.of(new AwaitForm(
          name,
          plus(Trait.MANY, Trait.EACH),
          (source, ledger) -> run(source, ledger, ledger::deliver)));
    }
  }

  /** A bridge's {@code using}. */
  record UsingForm(String name, Set<Trait> traits, Using call) implements Form {
    /** Acquires from one source, and releases by awaiting another. */
    public interface Using {
      Integer run(
          Publisher<Integer> acquire,
          AsyncFunction<Integer, Integer> use,
          Function<Integer, Publisher<Integer>> release)
          throws Exception;
    }
  }

  /** Any way to turn a body into a publisher of its result. */
  record BuilderForm(
      String name, Set<Trait> traits, Function<Coroutine<Integer>, Publisher<Integer>> call)
      implements Form {
    public Publisher<Integer> of(Coroutine<Integer> body) {
      return call.apply(body);
    }
  }

  /** A builder that takes the loop to run on. */
  record LoopBuilder(
      String name,
      Set<Trait> traits,
      BiFunction<EventLoop, Coroutine<Integer>, Publisher<Integer>> call)
      implements Form {
    public Publisher<Integer> of(EventLoop loop, Coroutine<Integer> body) {
      return call.apply(loop, body);
    }

    @Override
    public List<Form> derived() {
      return List.of(
          new BuilderForm(name, plus(Trait.GIVEN_LOOP), body -> of(EventLoop.create(), body)));
    }
  }

  /** A builder whose body emits. */
  record StreamBuilder(
      String name, Set<Trait> traits, Function<Producer<Integer>, Publisher<Integer>> call)
      implements Form {
    /** Returns a producer that emits the result of {@code body}, unless that is null. */
    public static Producer<Integer> emitting(Coroutine<Integer> body) {
      return out -> {
        Integer result = body.await();
        if (result != null) {
          out.emit(result);
        }
      };
    }

    public Publisher<Integer> of(Producer<Integer> producer) {
      return call.apply(producer);
    }

    @Override
    public List<Form> derived() {
      return List.of(new BuilderForm(name, plus(Trait.MANY), body -> of(emitting(body))));
    }
  }

  /** Any way to publish the result of a future that is already running. */
  record View(String name, Set<Trait> traits, Function<Future<Integer>, Publisher<Integer>> call)
      implements Form {
    public Publisher<Integer> of(Future<Integer> future) {
      return call.apply(future);
    }
  }

  /** A way to publish the results of several awaitables, such as {@code toFlux}. */
  record CollectionForm(
      String name, Set<Trait> traits, Function<List<Awaitable<Integer>>, Publisher<Integer>> call)
      implements Form {
    public Publisher<Integer> of(List<Awaitable<Integer>> work) {
      return call.apply(work);
    }

    @Override
    public List<Form> derived() {
      Set<Trait> all = plus(Trait.MANY);
      return List.of(
          new BuilderForm(name, all, body -> of(List.of(body))),
          new View(name, all, future -> of(List.of(future))));
    }
  }

  /** A family of sources that send the item 1, send nothing, or fail. Make them on the loop. */
  record SourceKind(
      String name,
      Set<Trait> traits,
      Supplier<Publisher<Integer>> one,
      Supplier<Publisher<Integer>> empty,
      Function<Exception, Publisher<Integer>> failing)
      implements Form {
    static SourceKind of(Timing timing) {
      return new SourceKind(
          timing.name(),
          timing == Timing.READY ? Set.of(Trait.READY) : Set.of(),
          () -> timing.apply(Source.of(1)),
          () -> timing.apply(Source.of(0)),
          failure -> timing.apply(Source.failingAfter(0, failure)));
    }
  }
}
