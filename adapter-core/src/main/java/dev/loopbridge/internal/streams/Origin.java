package dev.loopbridge.internal.streams;

import static java.util.Objects.requireNonNull;

import dev.loopbridge.Awaitable;
import dev.loopbridge.EventLoop;
import dev.loopbridge.Future;
import dev.loopbridge.Producer;
import dev.loopbridge.internal.scheduler.Arguments;
import dev.loopbridge.internal.scheduler.ThreadKind;
import dev.loopbridge.internal.scheduler.Unchecked;
import dev.loopbridge.internal.task.FutureState;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Subscriber;

/** One of our publishers, before a bridge has wrapped it in a type of its own library. */
@FunctionalInterface
public interface Origin<T> {
  void subscribe(Subscriber<? super T> subscriber, Host host);

  /** Runs {@code producer} for each subscriber, on {@code loop} or else on a loop of its own. */
  static <T> Origin<T> ofItems(@Nullable EventLoop loop, Producer<T> producer) {
    requireNonNull(producer, "producer");
    ThreadKind.chosen(); // A wrong property is thrown here, and not from subscribe.
    return (subscriber, host) ->
        new ItemSubscription<T>(subscriber, host, BodySubscription.unreadFor(loop, host)) {
          @Override
          void produce() throws Exception {
            producer.produce(this);
          }
        }.open();
  }

  /** Shows {@code future} to each subscriber, and never cancels it. */
  static <T> Origin<T> ofFuture(Future<? extends @Nullable T> future) {
    FutureState<? extends @Nullable T> state = Internals.stateOf(requireNonNull(future, "future"));
    return (subscriber, host) -> new ViewSubscription<T>(subscriber, host, state).open();
  }

  /** Emits the values of {@code work}: futures as views, and coroutines run for each subscriber. */
  static <T> Origin<T> ofAll(Collection<? extends Awaitable<? extends T>> work, boolean inOrder) {
    List<Awaitable<T>> operands = Unchecked.cast(Arguments.copyOf(work));
    ThreadKind.chosen();
    return (subscriber, host) ->
        new MergeSubscription<T>(subscriber, host, operands, inOrder).open();
  }
}
