package dev.loopbridge.tck;

import dev.loopbridge.Coroutine;
import dev.loopbridge.EventLoop;
import dev.loopbridge.Future;
import dev.loopbridge.Producer;
import java.io.IOException;
import java.util.List;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.reactivestreams.Publisher;

/** One of a bridge's publishers, as the TCK wants it: of any length up to a limit, or failing. */
public record Specimen(
    String name,
    long maxItems,
    LongFunction<Publisher<Integer>> ofLength,
    Supplier<Publisher<Integer>> failing) {

  /** A builder of one result. */
  public static Specimen ofBody(
      String name, Function<Coroutine<Integer>, Publisher<Integer>> builder) {
    return new Specimen(
        name,
        1,
        length -> builder.apply(() -> length == 0 ? null : 1),
        () -> builder.apply(Specimen::fail));
  }

  /** A view of a future that another thread completes, before or after the subscription. */
  public static Specimen ofFuture(String name, Function<Future<Integer>, Publisher<Integer>> view) {
    return ofBody(name, body -> view.apply(EventLoop.create().createTask(body)));
  }

  /** A builder whose body emits. */
  public static Specimen ofProducer(
      String name, Function<Producer<Integer>, Publisher<Integer>> builder) {
    return new Specimen(
        name,
        Long.MAX_VALUE - 1, // One more would tell the TCK that it never completes.
        length -> builder.apply(out -> {
          for (long i = 0; i < length; i++) {
            out.emit((int) i);
          }
        }),
        () -> builder.apply(out -> fail()));
  }

  /** A publisher of the results of a collection, which cannot hold the 2^31 that §3.17 asks for. */
  public static Specimen ofWork(
      String name, Function<List<Coroutine<Integer>>, Publisher<Integer>> builder) {
    return new Specimen(
        name,
        1_000,
        length -> builder.apply(IntStream.range(0, (int) length)
            .<Coroutine<Integer>>mapToObj(i -> () -> i)
            .toList()),
        () -> builder.apply(List.of(Specimen::fail)));
  }

  private static Integer fail() throws IOException {
    throw new IOException("The body failed.");
  }

  @Override
  public String toString() {
    return name;
  }
}
