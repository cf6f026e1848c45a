package dev.loopbridge.programs;

import dev.loopbridge.AsyncFunction;
import dev.loopbridge.Coroutine;
import dev.loopbridge.EventLoop;
import dev.loopbridge.Producer;
import java.util.function.Consumer;
import java.util.function.Function;
import org.reactivestreams.Publisher;

/** What the programs need of a bridge beyond its forms, as it takes the library's own operators. */
public interface Dialect {
  /** What {@code within} does with its body. */
  enum Operator {
    RUNS_IT,
    RETRIES_IT,
    RACES_TWO
  }

  /** Whether the library has a hook for discarded values. */
  boolean discards();

  /** Returns a builder on {@code loop}, with {@code onDiscard} as its hook if it can have one. */
  Publisher<Integer> builder(EventLoop loop, Coroutine<Integer> body, Consumer<Object> onDiscard);

  /** Awaits a one-value builder that nothing has wrapped. */
  Integer awaitBuilder(Coroutine<Integer> body) throws Exception;

  /** Calls {@code using} with a one-value builder that nothing has wrapped. */
  Integer usingBuilder(
      Coroutine<Integer> acquire,
      AsyncFunction<Integer, Integer> use,
      Function<Integer, Publisher<Integer>> release)
      throws Exception;

  /** Returns a one-value builder behind operators that act before a cancel, and after any end. */
  Publisher<Integer> valueBehindOperators(Coroutine<Integer> body, Runnable before, Runnable after);

  /** As {@link #valueBehindOperators}, for a builder that emits. */
  Publisher<Integer> itemsBehindOperators(Producer<Integer> body, Runnable before, Runnable after);

  /** Calls {@code within}, or its nearest equal. */
  Integer within(Operator operator, Consumer<Throwable> onRetry, Coroutine<Integer> body)
      throws Exception;
}
