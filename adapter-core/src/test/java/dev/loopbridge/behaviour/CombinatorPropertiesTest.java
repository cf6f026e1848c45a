package dev.loopbridge.behaviour;

import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.mapConcurrent;
import static dev.loopbridge.Async.race;
import static dev.loopbridge.Async.sleep;
import static dev.loopbridge.Async.zip;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.loopbridge.Async;
import dev.loopbridge.CancelledError;
import dev.loopbridge.Coroutine;
import dev.loopbridge.EventLoop;
import dev.loopbridge.Outcome;
import dev.loopbridge.Task;
import dev.loopbridge.TimeSource;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;

/** {@code zip}, {@code race} and {@code mapConcurrent} on random operands, dense in ties. */
class CombinatorPropertiesTest {
  private static final String SEED = "20261";
  private static final int TRIES = 100;

  enum Ending {
    VALUE,
    FAILURE,
    /** Whatever ended its work, even a cancel, it returns its value. */
    VALUE_REGARDLESS,
    FAILURE_REGARDLESS
  }

  /** An operand works for some seconds, cleans up for some more, and ends. */
  record Script(int work, int cleanUp, Ending ending) {
    boolean succeeds() {
      return ending == Ending.VALUE || ending == Ending.VALUE_REGARDLESS;
    }
  }

  @Provide
  Arbitrary<List<Script>> scripts() {
    Arbitrary<Ending> endings = Arbitraries.oneOf(
        Arbitraries.just(Ending.VALUE),
        Arbitraries.just(Ending.VALUE),
        Arbitraries.of(Ending.class));
    return Combinators.combine(
            Arbitraries.integers().between(0, 3), Arbitraries.integers().between(0, 2), endings)
        .as(Script::new)
        .list()
        .ofMinSize(4)
        .ofMaxSize(8);
  }

  /** The seconds at which the caller is cancelled. */
  @Provide
  Arbitrary<List<Integer>> cancels() {
    return Arbitraries.oneOf(
        Arbitraries.just(List.of()), Arbitraries.integers().between(0, 6).list().ofMaxSize(3));
  }

  @Property(seed = SEED, tries = TRIES)
  void zipLeavesNothingRunning(
      @ForAll("scripts") List<Script> scripts, @ForAll("cancels") List<Integer> cancels)
      throws Exception {
    List<Script> four = scripts.subList(0, 4);
    Trial trial = new Trial(four);

    Outcome<List<Integer>> outcome = trial.run(
        cancels,
        () ->
            zip(trial.operand(0), trial.operand(1), trial.operand(2), trial.operand(3), List::of));

    trial.assertAllValuesOrAFailure(outcome, cancels);
  }

  @Property(seed = SEED, tries = TRIES)
  void raceLeavesNothingRunningAndEndsAsTheFirstOperandDid(
      @ForAll("scripts") List<Script> scripts, @ForAll("cancels") List<Integer> cancels)
      throws Exception {
    Trial trial = new Trial(scripts);

    Outcome<Integer> outcome = trial.run(
        cancels, () -> race(trial.indices().stream().map(trial::operand).toList()));

    if (cancels.isEmpty()) {
      assertEquals(trial.ended.get(0), outcome);
    }
  }

  @Property(seed = SEED, tries = TRIES)
  void mapConcurrentLeavesNothingRunningAndNeverExceedsItsBound(
      @ForAll("scripts") List<Script> scripts,
      @ForAll("cancels") List<Integer> cancels,
      @ForAll @IntRange(min = 1, max = 5) int bound)
      throws Exception {
    Trial trial = new Trial(scripts);

    Outcome<List<Integer>> outcome = trial.run(
        cancels,
        () -> mapConcurrent(trial.indices(), bound, i -> trial.operand(i).await()));

    assertThat(trial.mostAtOnce).isLessThanOrEqualTo(bound);
    trial.assertAllValuesOrAFailure(outcome, cancels);
  }

  /** One call of a combinator. Its tasks take turns, so its fields need no lock. */
  private static final class Trial {
    private final List<Script> scripts;
    private final List<Outcome<Integer>> ended = new ArrayList<>();
    private final List<Throwable> raised = new ArrayList<>();
    private final List<Throwable> told = new ArrayList<>();
    private int started;
    private int cleanedUp;
    private int mostAtOnce;

    Trial(List<Script> scripts) {
      this.scripts = scripts;
    }

    List<Integer> indices() {
      return IntStream.range(0, scripts.size()).boxed().toList();
    }

    Coroutine<Integer> operand(int index) {
      Script script = scripts.get(index);
      return () -> {
        mostAtOnce = Math.max(mostAtOnce, ++started - cleanedUp);
        try {
          sleep(ofSeconds(script.work()));
        } catch (CancelledError cancel) {
          if (script.ending() == Ending.VALUE || script.ending() == Ending.FAILURE) {
            cleanUp(script);
            throw cancel;
          }
        }
        cleanUp(script);
        return end(index, script);
      };
    }

    private void cleanUp(Script script) {
      try {
        sleep(ofSeconds(script.cleanUp()));
      } finally {
        cleanedUp++;
      }
    }

    private int end(int index, Script script) throws IOException {
      if (script.succeeds()) {
        ended.add(new Outcome.Success<>(index));
        return index;
      }
      IOException failure = new IOException("operand " + index);
      ended.add(new Outcome.Failure<>(failure));
      raised.add(failure);
      throw failure;
    }

    /** Asserts that no operand outlives the call, and that each failure is told exactly once. */
    <T> Outcome<T> run(List<Integer> cancels, Coroutine<T> call) throws Exception {
      Outcome<T> outcome = Async.run(TimeSource.virtual(), () -> {
        EventLoop loop = EventLoop.current();
        loop.setExceptionHandler(told::add);
        int[] startedAndEnded = new int[2];
        Task<T> caller = createTask(() -> {
          try {
            return call.await();
          } finally {
            startedAndEnded[0] = started;
            startedAndEnded[1] = cleanedUp;
          }
        });
        cancels.forEach(second -> loop.callLater(ofSeconds(second), caller::cancel));
        sleep(ofHours(1));
        assertThat(startedAndEnded).containsExactly(started, started);
        return caller.outcome();
      });
      if (outcome instanceof Outcome.Failure<T> failed && failed.error() instanceof Exception e) {
        told.add(e);
        told.addAll(List.of(e.getSuppressed()));
      }
      assertThat(told).containsExactlyInAnyOrderElementsOf(raised);
      return outcome;
    }

    void assertAllValuesOrAFailure(Outcome<List<Integer>> outcome, List<Integer> cancels) {
      if (outcome instanceof Outcome.Success<List<Integer>> success) {
        assertThat(scripts).allMatch(Script::succeeds);
        assertEquals(indices(), success.value());
      } else if (cancels.isEmpty()) {
        assertEquals(new Outcome.Failure<>(raised.get(0)), outcome);
      }
    }
  }
}
