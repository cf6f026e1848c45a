package dev.loopbridge.samples;

import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.forEachConcurrent;
import static dev.loopbridge.Async.race;
import static dev.loopbridge.Async.run;
import static dev.loopbridge.Async.runTaskGroup;
import static dev.loopbridge.Async.runWithDeadline;
import static dev.loopbridge.Async.sleep;
import static dev.loopbridge.Async.withTimeout;
import static dev.loopbridge.Async.withTimeoutOrEmpty;
import static dev.loopbridge.reactor.ReactorBridge.await;
import static dev.loopbridge.reactor.ReactorBridge.flux;
import static dev.loopbridge.reactor.ReactorBridge.iterate;
import static dev.loopbridge.reactor.ReactorBridge.mono;
import static java.time.Duration.ofSeconds;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopbridge.AsyncFunction;
import dev.loopbridge.AsyncIterator;
import dev.loopbridge.EventLoop;
import dev.loopbridge.Task;
import dev.loopbridge.TimeSource;
import dev.loopbridge.sync.AsyncEvent;
import dev.loopbridge.sync.AsyncQueue;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.reactivestreams.FlowAdapters;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.test.StepVerifier;

/** The samples of recipes.md that need no network. */
class RecipesPageTest {
  private final List<String> log = new ArrayList<>();

  /** A job is the seconds that it takes, and fails if those are negative. */
  private record Job(int seconds) {}

  // sample: recipe-worker-pool
  void serve(AsyncQueue<Job> jobs, AsyncEvent shutdown) throws Exception {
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
      serve(jobs, shutdown);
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

  private record Connection(String name) {}

  private final AsyncQueue<Connection> idle = new AsyncQueue<>();

  // sample: recipe-pool
  <T> T withConnection(AsyncFunction<Connection, T> use) throws Exception {
    Connection connection = withTimeout(ofSeconds(5), idle::take);
    try {
      return use.apply(connection);
    } finally {
      idle.offer(connection);
    }
  }
  // end sample

  @Test
  void aPooledConnectionComesBackAfterACancelAndIsNeverLentTwice() throws Exception {
    idle.offer(new Connection("only"));

    run(TimeSource.virtual(), () -> {
      Task<Void> stuck = createTask(() -> withConnection(connection -> new AsyncEvent().await()));
      sleep(ofSeconds(1));
      assertThrows(TimeoutException.class, () -> withConnection(Connection::name));

      stuck.cancel();
      assertEquals("only", withConnection(Connection::name));
    });

    assertEquals(1, idle.size());
  }

  // sample: recipe-flow
  Flow.Publisher<String> numbered(Flow.Publisher<String> lines) {
    return FlowAdapters.toFlowPublisher(flux(out -> {
      int number = 0;
      for (String line : iterate(FlowAdapters.toPublisher(lines))) {
        out.emit(++number + " " + line);
      }
    }));
  }
  // end sample

  @Test
  void aFlowPublisherIsReadAndMadeAndCancelledThroughTheAdapters() {
    CompletableFuture<Boolean> cancelled = new CompletableFuture<>();
    Flux<String> lines =
        Flux.just("a", "b").concatWith(Flux.never()).doOnCancel(() -> cancelled.complete(true));

    StepVerifier.create(FlowAdapters.toPublisher(numbered(FlowAdapters.toFlowPublisher(lines))), 1)
        .expectNext("1 a")
        .thenRequest(1)
        .expectNext("2 b")
        .thenCancel()
        .verify();

    assertTrue(cancelled.join());
  }
}
