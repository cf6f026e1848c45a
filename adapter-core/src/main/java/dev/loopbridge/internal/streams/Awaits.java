package dev.loopbridge.internal.streams;

import static java.util.Objects.requireNonNull;

import dev.loopbridge.AsyncConsumer;
import dev.loopbridge.AsyncFunction;
import dev.loopbridge.AsyncIterator;
import dev.loopbridge.Coroutine;
import dev.loopbridge.Future;
import dev.loopbridge.internal.task.CurrentTask;
import dev.loopbridge.internal.task.Discards;
import dev.loopbridge.internal.task.TaskState;
import java.util.ArrayList;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;

/** Every way of awaiting a source, for one library. Each takes the name of the user's call. */
public record Awaits(Connector connector) {
  /** Returns the only item, or null if there is none. */
  public <T> @Nullable T nullable(String call, Publisher<? extends T> source) {
    // Not through await(), as one more frame keeps the JIT from inlining a ready source's signals.
    TaskState<?> caller = caller(call, source);
    Builder<T> builder = inlinable(caller, source);
    return builder != null
        ? builder.runOnThreadOf(caller, connector.hostFor(caller))
        : new ValueSubscriber<T>(caller, connector, ValueSubscriber.Take.ONLY, null).await(source);
  }

  public <T> T single(String call, Publisher<? extends T> source) {
    return present(call, nullable(call, source));
  }

  public <T> T first(Publisher<? extends T> source) {
    return present("awaitFirst()", await("awaitFirst()", source, ValueSubscriber.Take.FIRST));
  }

  public <T> T last(Publisher<? extends T> source) {
    return present("awaitLast()", await("awaitLast()", source, ValueSubscriber.Take.LAST));
  }

  public void completion(Publisher<?> source) {
    Object ofInlinedBuilder = await("awaitCompletion()", source, ValueSubscriber.Take.NONE);
    if (ofInlinedBuilder != null) {
      Discards.discard(CurrentTask.caller("awaitCompletion()").environment(), ofInlinedBuilder);
    }
  }

  public <T> List<T> list(Publisher<? extends T> source) {
    TaskState<?> caller = caller("awaitList()", source);
    Builder<T> builder = inlinable(caller, source);
    if (builder == null) {
      return new ValueSubscriber<T>(caller, connector, ValueSubscriber.Take.ALL, null)
          .awaitAll(source);
    }
    T item = builder.runOnThreadOf(caller, connector.hostFor(caller));
    return new ArrayList<>(item == null ? List.of() : List.of(item));
  }

  public <T> Future<@Nullable T> toFuture(Publisher<? extends T> source) {
    requireNonNull(source, "source");
    TaskState<?> caller = CurrentTask.caller("toFuture()");
    return Internals.futureOf(
        new ValueSubscriber<T>(caller, connector, ValueSubscriber.Take.ONLY, null)
            .startOwned(source));
  }

  public <T> AsyncIterator<T> iterate(
      Publisher<? extends T> source, Demand demand, @Nullable Consumer<? super T> onDiscard) {
    requireNonNull(source, "source");
    return BufferSubscriber.open(
        CurrentTask.caller("iterate()"), connector, source, demand, onDiscard);
  }

  public <T> void forEach(
      Publisher<? extends T> source,
      Demand demand,
      @Nullable Consumer<? super T> onDiscard,
      AsyncConsumer<? super T> action)
      throws Exception {
    requireNonNull(action, "action");
    try (AsyncIterator<T> items = BufferSubscriber.<T>open(
        caller("forEach()", source), connector, source, demand, onDiscard)) {
      while (items.hasNext()) {
        action.accept(items.next());
      }
    }
  }

  /** Awaits what {@code operator} makes of a publisher that runs {@code body} on the caller's loop. */
  public <T> @Nullable T within(
      Function<Origin<T>, Publisher<T>> operator, Coroutine<? extends @Nullable T> body) {
    requireNonNull(body, "body");
    return new Within<T>(CurrentTask.require("within()"), body).await(connector, operator);
  }

  /** Awaits a resource, uses it, and awaits its release whatever happens. */
  public <R, T extends @Nullable Object> T using(
      Publisher<R> acquire, AsyncFunction<R, T> use, Function<R, ? extends Publisher<?>> release)
      throws Exception {
    requireNonNull(acquire, "acquire");
    requireNonNull(use, "use");
    return new Using<R>(CurrentTask.require("using()"), connector, release).run(acquire, use);
  }

  private <T> @Nullable T await(
      String call, Publisher<? extends T> source, ValueSubscriber.Take take) {
    TaskState<?> caller = caller(call, source);
    Builder<T> builder = inlinable(caller, source);
    return builder != null
        ? builder.runOnThreadOf(caller, connector.hostFor(caller))
        : new ValueSubscriber<T>(caller, connector, take, null).await(source);
  }

  private <T> @Nullable Builder<T> inlinable(TaskState<?> caller, Publisher<? extends T> source) {
    Builder<T> builder = connector.builderOf(source);
    return builder != null && builder.canRunOnThreadOf(caller) ? builder : null;
  }

  private static TaskState<?> caller(String call, Publisher<?> source) {
    requireNonNull(source, "source");
    return CurrentTask.require(call);
  }

  private static <T> T present(String call, @Nullable T item) {
    if (item == null) {
      throw new NoSuchElementException(call + " needs an item, but the source completed empty.");
    }
    return item;
  }
}
