package dev.loopbridge.behaviour;

import static dev.loopbridge.Async.await;
import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.currentTask;
import static dev.loopbridge.Async.forEachConcurrent;
import static dev.loopbridge.Async.generate;
import static dev.loopbridge.Async.mapConcurrent;
import static dev.loopbridge.Async.mapOrdered;
import static dev.loopbridge.Async.mapUnordered;
import static dev.loopbridge.Async.run;
import static dev.loopbridge.Async.scope;
import static dev.loopbridge.Async.sleep;
import static dev.loopbridge.Async.withTimeout;
import static dev.loopbridge.contract.Steps.assertThrowsSame;
import static dev.loopbridge.contract.Steps.hang;
import static dev.loopbridge.contract.Steps.raiseLater;
import static dev.loopbridge.contract.Steps.turns;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.loopbridge.AsyncFunction;
import dev.loopbridge.AsyncIterator;
import dev.loopbridge.CancelledError;
import dev.loopbridge.Coroutine;
import dev.loopbridge.Task;
import dev.loopbridge.sync.AsyncQueue;
import io.micrometer.context.ContextRegistry;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What {@code mapConcurrent}, {@code forEachConcurrent} and the two iterators have in common. */
class ConcurrentFormsTest extends CoreFixture {
  enum Form {
    MAP_CONCURRENT,
    FOR_EACH_CONCURRENT,
    MAP_ORDERED,
    MAP_UNORDERED;

    /** Runs this form to its end, and returns the results that it gave. */
    <T, R> List<R> apply(Iterable<T> items, int bound, AsyncFunction<T, R> function)
        throws Exception {
      List<R> results = new ArrayList<>();
      switch (this) {
        case MAP_CONCURRENT -> results.addAll(mapConcurrent(items, bound, function));
        case FOR_EACH_CONCURRENT ->
          forEachConcurrent(items, bound, item -> results.add(function.apply(item)));
        case MAP_ORDERED -> drain(mapOrdered(items, bound, function), results);
        case MAP_UNORDERED -> drain(mapUnordered(items, bound, function), results);
      }
      return results;
    }

    private static <R> void drain(AsyncIterator<R> iterator, List<R> results) {
      try (iterator) {
        iterator.forEachRemaining(results::add);
      }
    }
  }

  private static final ThreadLocal<String> USER = new ThreadLocal<>();
  private static final List<Integer> ENDLESS = Collections.nCopies(Integer.MAX_VALUE, 1);

  @ParameterizedTest
  @EnumSource
  void asManyCallsRunAtOnceAsTheBoundAllows(Form form) throws Exception {
    virtually(() -> {
      List<Integer> items = List.of(1, 2, 3, 4, 5, 6, 7);

      assertThat(form.apply(items, 3, item -> await(valueAfter(1, item))))
          .containsExactlyInAnyOrderElementsOf(items);
      assertClockAt(3);
    });
  }

  @ParameterizedTest
  @EnumSource
  void aFailureCancelsTheOtherCallsAndClosesTheSource(Form form) throws Exception {
    List<Coroutine<Integer>> calls = List.of(slowCleanUp("cleaned up"), failureAfter(1, failure));

    virtually(() -> {
      assertThrowsSame(failure, () -> form.apply(silentAfter(calls), 3, Coroutine::await));
      trace.assertIs("cleaned up", "source closed");
    });
  }

  @ParameterizedTest
  @EnumSource
  void aTimeoutWaitsForTheCallsAndClosesTheSource(Form form) throws Exception {
    virtually(() -> {
      var source = silentAfter(List.of(slowCleanUp("closed")));

      assertThrows(
          TimeoutException.class,
          () -> withTimeout(ofSeconds(1), () -> form.apply(source, 2, Coroutine::await)));

      assertThat(trace.entries()).containsExactlyInAnyOrder("closed", "source closed");
    });
  }

  @ParameterizedTest
  @EnumSource
  void aTimeoutStopsCallsThatNeverSuspend(Form form) throws Exception {
    run(() -> {
      assertThrows(
          TimeoutException.class,
          () -> withTimeout(ofMillis(5), () -> form.apply(ENDLESS, 4, item -> null)));
    });
  }

  @ParameterizedTest
  @EnumSource
  void aCallThatSwallowsItsCancelIsNotFollowedByAnother(Form form) throws Exception {
    virtually(() -> {
      Task<?> task = started(() -> form.apply(ENDLESS, 1, item -> {
        assertThrows(CancelledError.class, () -> hang());
        trace.add("swallowed");
        return item;
      }));

      cancelAndAwait(task);
    });

    trace.assertIs("swallowed");
  }

  @ParameterizedTest
  @EnumSource
  void aQueueKeepsTheItemsThatNoCallGot(Form form) throws Exception {
    virtually(() -> {
      AsyncQueue<Integer> queue = new AsyncQueue<>();
      queue.put(1);

      assertThrowsSame(
          failure,
          () -> form.apply(queue, 2, item -> {
            turns();
            queue.put(2); // Wakes the worker that is reading, just as this call fails.
            throw failure;
          }));

      assertEquals(2, queue.poll());
    });
  }

  @ParameterizedTest
  @EnumSource
  void callsThatNeverSuspendShareAThreadButNotATask(Form form) throws Exception {
    Set<Thread> threads = new HashSet<>();
    Set<Task<?>> tasks = new HashSet<>();

    virtually(() -> form.apply(Collections.nCopies(1_000, 1), Integer.MAX_VALUE, item -> {
      threads.add(Thread.currentThread());
      return tasks.add(currentTask());
    }));

    assertThat(threads).hasSize(1);
    assertThat(tasks).hasSize(1_000);
  }

  @ParameterizedTest
  @EnumSource
  void aCallInheritsNoRegisteredThreadLocalOrInterruptFromTheOneBefore(Form form) throws Exception {
    ContextRegistry.getInstance().registerThreadLocalAccessor("user", USER);
    afterTest(() -> ContextRegistry.getInstance().removeThreadLocalAccessor("user"));

    virtually(() -> {
      USER.set("ada");
      List<String> seen = form.apply(List.of(1, 2), 1, item -> {
        String state = USER.get() + " " + Thread.interrupted();
        USER.set("bob");
        Thread.currentThread().interrupt();
        return state;
      });
      USER.remove();

      assertThat(seen).containsExactly("ada false", "ada false");
    });
  }

  @ParameterizedTest
  @EnumSource
  void anIteratorThatACallLeavesOpenIsClosedAsTheCallEnds(Form form) throws Exception {
    virtually(() -> form.apply(List.of(1, 2), 1, item -> {
      sleep(ofSeconds(1));
      trace.add("call " + item);
      return silentAfter(List.of(item)).next();
    }));

    trace.assertIs("call 1", "source closed", "call 2", "source closed");
  }

  @ParameterizedTest
  @EnumSource
  void aFailureThatIsCaughtDoesNotFailAScopeWhoseBodyHasEnded(Form form) throws Exception {
    virtually(() -> scope(() -> {
      createTask(() -> {
        assertThrowsSame(failure, () -> form.apply(List.of(1), 1, item -> raiseLater(failure)));
        trace.add("caught");
      });
    }));

    trace.assertIs("caught");
  }

  @ParameterizedTest
  @EnumSource
  void aBoundBelowOneIsRefusedAtTheCall(Form form) throws Exception {
    virtually(() -> assertThat(assertThrows(
            IllegalArgumentException.class, () -> form.apply(ENDLESS, 0, item -> item)))
        .hasMessage("maxConcurrency must be at least 1, but is 0."));
  }

  private <T> AsyncIterator<T> silentAfter(List<T> items) {
    return generate(out -> {
      try {
        items.forEach(out::emit);
        hang();
      } finally {
        trace.add("source closed");
      }
    });
  }
}
