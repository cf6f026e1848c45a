package dev.loopbridge.samples;

import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.forEachConcurrent;
import static dev.loopbridge.Async.mapConcurrent;
import static dev.loopbridge.Async.race;
import static dev.loopbridge.Async.run;
import static dev.loopbridge.Async.runTaskGroup;
import static dev.loopbridge.Async.runWithDeadline;
import static dev.loopbridge.Async.sleep;
import static dev.loopbridge.Async.toThread;
import static dev.loopbridge.Async.uncancellable;
import static dev.loopbridge.Async.withTimeout;
import static dev.loopbridge.Async.withTimeoutOrEmpty;
import static dev.loopbridge.reactor.ReactorBridge.await;
import static dev.loopbridge.reactor.ReactorBridge.awaitOptional;
import static dev.loopbridge.reactor.ReactorBridge.awaitSingle;
import static dev.loopbridge.reactor.ReactorBridge.iterate;
import static dev.loopbridge.reactor.ReactorBridge.mono;
import static dev.loopbridge.reactor.ReactorBridge.within;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopbridge.AsyncIterator;
import dev.loopbridge.EventLoop;
import dev.loopbridge.Task;
import dev.loopbridge.TimeSource;
import dev.loopbridge.sync.AsyncEvent;
import dev.loopbridge.sync.AsyncQueue;
import dev.loopbridge.sync.AsyncSemaphore;
import dev.loopbridge.sync.Permit;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig;
import io.github.resilience4j.reactor.circuitbreaker.operator.CircuitBreakerOperator;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** The samples of recipes.md that need no network. */
class RecipesPageTest {
  private final List<String> log = new ArrayList<>();

  /** A job is the seconds that it takes, and fails if those are negative. */
  private record Job(int seconds) {}

  // sample: recipe-worker-pool
  void work(AsyncQueue<Job> jobs, AsyncEvent shutdown) throws Exception {
    runWithDeadline(
        null,
        deadline -> runTaskGroup(group -> {
          group.createDaemonTask(() -> {
            shutdown.await();
            jobs.close();
            deadline.reschedule(ofSeconds(30));
          });
          forEachConcurrent(jobs, 4, job -> {
            try {
              process(job);
            } catch (IOException e) {
              reportFailed(job, e);
            }
          });
        }));
  }
  // end sample

  private void process(Job job) throws IOException {
    if (job.seconds() < 0) {
      throw new IOException("bad job");
    }
    sleep(ofSeconds(job.seconds()));
    log.add("did " + job.seconds());
  }

  private void reportFailed(Job job, IOException failure) {
    log.add(failure.getMessage() + " " + job.seconds());
  }

  private void serveAndShutDown(AsyncQueue<Job> jobs, int... seconds) throws Exception {
    IntStream.of(seconds).mapToObj(Job::new).forEach(jobs::offer);
    AsyncEvent shutdown = new AsyncEvent();
    run(TimeSource.virtual(), () -> {
      EventLoop.current().callLater(ofSeconds(1), shutdown::set);
      work(jobs, shutdown);
    });
  }

  @Test
  void aPoolOutlivesAFailedJobAndFinishesTheQueuedOnesAtShutdown() throws Exception {
    serveAndShutDown(new AsyncQueue<>(), -1, 2, 3, 4, 5, 6);

    assertEquals(List.of("bad job -1", "did 2", "did 3", "did 4", "did 5", "did 6"), log);
  }

  @Test
  void aPoolThatCannotFinishInTimeLeavesTheUnstartedJobsInTheQueue() {
    AsyncQueue<Job> jobs = new AsyncQueue<>();

    assertThrows(TimeoutException.class, () -> serveAndShutDown(jobs, 30, 32, 32, 32, 32, 7));

    assertEquals(List.of("did 30"), log);
    assertEquals(new Job(7), jobs.poll());
  }

  @Test
  void rowsAreSavedAHundredAtATimeOrAfterASecond() throws Exception {
    run(TimeSource.virtual(), () -> {
      Flux<Integer> rows = Flux.range(0, 130).concatWith(mono(() -> {
        sleep(ofSeconds(5));
        return 130;
      }));
      // sample: recipe-batching
      try (AsyncIterator<Integer> source = iterate(rows)) {
        while (source.hasNext()) {
          await(saveAll(source.nextBatch(100, ofSeconds(1))));
        }
      }
      // end sample
    });

    assertEquals(List.of("saved 100", "saved 30", "saved 1"), log);
  }

  private Mono<Void> saveAll(List<Integer> batch) {
    return Mono.fromRunnable(() -> log.add("saved " + batch.size()));
  }

  @Test
  void aSelectPrefersTheFirstQueueAndLosesNothingOfTheOther() throws Exception {
    AsyncQueue<String> urgent = new AsyncQueue<>();
    AsyncQueue<String> routine = new AsyncQueue<>();
    routine.offer("routine");
    urgent.offer("urgent");

    run(TimeSource.virtual(), () -> {
      for (int i = 0; i < 3; i++) {
        // sample: recipe-select
        Optional<String> next =
            withTimeoutOrEmpty(ofSeconds(5), () -> race(urgent::take, routine::take));
        // end sample
        log.add(next.orElse("idle"));
      }
    });

    assertEquals(List.of("urgent", "routine", "idle"), log);
  }

  @Test
  void aPermitComesBackOnlyWhenACancelledBlockingCallHasEnded() throws Exception {
    AsyncSemaphore licences = new AsyncSemaphore(1);
    AsyncEvent rendering = new AsyncEvent();
    CountDownLatch mayFinish = new CountDownLatch(1);
    Callable<Boolean> render = () -> {
      rendering.set();
      return mayFinish.await(1, TimeUnit.HOURS);
    };

    run(() -> {
      Task<Boolean> call = createTask(() -> {
        // sample: recipe-permit
        try (Permit permit = licences.acquire()) {
          return uncancellable(() -> toThread(render));
        }
        // end sample
      });
      rendering.await();
      call.cancel();
      sleep(ofMillis(1));
      assertTrue(licences.isLocked());

      mayFinish.countDown();
      licences.acquire().close();
    });
  }

  @Test
  void aTimeoutGivesAHalfOpenBreakerItsOnlyPermitBack() throws Exception {
    CircuitBreaker breaker = CircuitBreaker.of(
        "prices",
        CircuitBreakerConfig.custom().permittedNumberOfCallsInHalfOpenState(1).build());
    breaker.transitionToOpenState();
    breaker.transitionToHalfOpenState();

    run(TimeSource.virtual(), () -> {
      assertThrows(
          TimeoutException.class, () -> withTimeout(ofMillis(1), () -> guardedPrice(breaker)));
      assertEquals(6, guardedPrice(breaker));
    });

    assertEquals(CircuitBreaker.State.CLOSED, breaker.getState());
  }

  private static Integer guardedPrice(CircuitBreaker breaker) throws Exception {
    // sample: recipe-breaker
    return within(
        call -> call.transformDeferred(CircuitBreakerOperator.of(breaker)),
        () -> priceOf("kettle"));
    // end sample
  }

  private static int priceOf(String product) {
    sleep(ofSeconds(1));
    return product.length();
  }

  @Test
  void aStreamAndAnOptionalLeadToAwaits() throws Exception {
    Stream<String> ids = Stream.of("ada", "bob");
    Optional<String> managerId = Optional.of("eve");

    run(() -> {
      // sample: recipe-checked
      List<String> names = mapConcurrent(ids.toList(), 1, id -> awaitSingle(findName(id)));
      Optional<String> manager = awaitOptional(Mono.justOrEmpty(managerId).flatMap(this::findName));
      // end sample
      assertEquals(List.of("Dr ada", "Dr bob"), names);
      assertEquals(Optional.of("Dr eve"), manager);
    });
  }

  private Mono<String> findName(String id) {
    return Mono.just("Dr " + id);
  }
}
