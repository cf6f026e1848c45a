package dev.loopbridge.migration;

import dev.loopbridge.Coroutine;
import dev.loopbridge.EventLoop;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.reactivestreams.Publisher;

/** What the migration tests need of a library beyond its {@code Bridge}. */
public interface Idioms {
  /** Returns a one-value builder of the library's own type. */
  Object builder(Coroutine<Integer> body);

  Object builder(EventLoop loop, Coroutine<Integer> body);

  /** Awaits what {@link #builder} returned, as it is. */
  Integer await(Object builder) throws Exception;

  /** Returns {@code source} behind an operator that changes nothing. */
  Publisher<Integer> hide(Publisher<Integer> source);

  /** Returns {@code source} behind an operator that never cancels it. */
  Publisher<Integer> cache(Publisher<Integer> source);

  /** Returns {@code source.publish().refCount()}. */
  Publisher<Integer> refCount(Publisher<Integer> source);

  /** Returns {@code range(0, count).flatMap(mapper)}. */
  Publisher<Integer> flatMapRange(int count, Function<Integer, Publisher<Integer>> mapper);

  /** Returns a source that counts for ever inside {@code request}, and so emits nothing. */
  Publisher<Integer> endlessCount(Runnable onEach);

  /** Wraps each one-value publisher as it is assembled, until the result is closed. */
  AutoCloseable wrapOnAssembly();

  /** Installs the library's {@code onSchedule} hook, until the result is closed. */
  AutoCloseable onSchedule(UnaryOperator<Runnable> hook);

  /** Runs {@code action} on a thread that the library forbids to block, until that is closed. */
  AutoCloseable onNonBlockingThread(Runnable action);

  /** Returns whether the signal that ends a one-value await waits for the body. */
  boolean signalsInStep();
}
