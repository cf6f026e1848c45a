package dev.loopbridge.internal.streams;

import static java.util.Objects.requireNonNull;

import dev.loopbridge.AsyncConsumer;
import dev.loopbridge.AsyncIterator;
import dev.loopbridge.Coroutine;
import dev.loopbridge.Future;
import dev.loopbridge.internal.kernel.Fiber;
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
    return ValueInlet.await(caller(call, source), connector, source, ValueInlet.Take.ONLY);
  }

  public <T> T single(String call, Publisher<? extends T> source) {
    return one(call, source, ValueInlet.Take.ONLY);
  }

  public <T> T first(Publisher<? extends T> source) {
    return one("awaitFirst()", source, ValueInlet.Take.FIRST);
  }

  /** As {@link #last}, for a source that ignores demand: no more than one item is held. */
  public <T> T lastUnpaced(Publisher<? extends T> source) {
    return one("awaitLast()", source, ValueInlet.Take.LAST);
  }

  public <T> T last(Publisher<? extends T> source, Demand demand) {
    String call = "awaitLast()";
    T last = null;
    try (BufferInlet<T>.Items items = open(call, source, demand, null)) {
      try {
        while (items.hasNext()) {
          T earlier = last;
          last = items.next();
          items.drop(earlier);
        }
      } catch (Throwable error) {
        items.drop(last);
        throw error;
      }
    }
    return present(call, last);
  }

  public <T> List<T> list(Publisher<? extends T> source, Demand demand) {
    List<T> list = new ArrayList<>();
    try (BufferInlet<T>.Items items = open("awaitList()", source, demand, null)) {
      try {
        items.forEachRemaining(list::add);
      } catch (Throwable error) {
        list.forEach(items::drop);
        throw error;
      }
    }
    return list;
  }

  public <T> Future<@Nullable T> toFuture(Publisher<? extends T> source) {
    return Internals.futureOf(
        ValueInlet.<T>startOwned(caller("toFuture()", source), connector, source));
  }

  public <T> AsyncIterator<T> iterate(
      Publisher<? extends T> source, Demand demand, @Nullable Consumer<? super T> onDiscard) {
    return this.<T>open("iterate()", source, demand, onDiscard).forUser();
  }

  public <T> void forEach(
      Publisher<? extends T> source,
      Demand demand,
      @Nullable Consumer<? super T> onDiscard,
      AsyncConsumer<? super T> action)
      throws Exception {
    requireNonNull(action, "action");
    try (AsyncIterator<T> items =
        this.<T>open("forEach()", source, demand, onDiscard).forUser()) {
      while (items.hasNext()) {
        action.accept(items.next());
      }
    }
  }

  /** Awaits what {@code operator} makes of a publisher that runs {@code body} on the caller's loop. */
  public <T> @Nullable T within(
      Function<Origin<T>, Publisher<T>> operator, Coroutine<? extends @Nullable T> body) {
    requireNonNull(body, "body");
    return new Within<T>(Fiber.require("within()"), body).await(connector, operator);
  }

  private <T> T one(String call, Publisher<? extends T> source, ValueInlet.Take take) {
    return present(call, ValueInlet.<T>await(caller(call, source), connector, source, take));
  }

  private <T> BufferInlet<T>.Items open(
      String call,
      Publisher<? extends T> source,
      Demand demand,
      @Nullable Consumer<? super T> onDiscard) {
    return BufferInlet.open(caller(call, source), connector, source, demand, onDiscard);
  }

  private static Fiber<?> caller(String call, Publisher<?> source) {
    requireNonNull(source, "source");
    return Fiber.require(call);
  }

  private static <T> T present(String call, @Nullable T item) {
    if (item == null) {
      throw new NoSuchElementException(call + " needs an item, but the source completed empty.");
    }
    return item;
  }
}
