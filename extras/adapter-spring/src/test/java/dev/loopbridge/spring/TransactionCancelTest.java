package dev.loopbridge.spring;

import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.toThread;
import static dev.loopbridge.Async.withTimeout;
import static dev.loopbridge.reactor.ReactorBridge.awaitSingle;
import static dev.loopbridge.reactor.ReactorBridge.mono;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loopbridge.Async;
import dev.loopbridge.CancelledError;
import dev.loopbridge.Coroutine;
import dev.loopbridge.Task;
import io.r2dbc.spi.Connection;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.transaction.UnexpectedRollbackException;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.reactive.TransactionSynchronization;
import org.springframework.transaction.reactive.TransactionSynchronizationManager;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

class TransactionCancelTest extends TransactionFixture {
  @RestController
  static class Writer {
    @Autowired
    Notes notes;

    @Autowired
    Trace trace;

    @GetMapping("/write")
    @Suspending
    @Transactional
    void write() throws Exception {
      notes.write("body");
      try {
        trace.hang();
      } finally {
        notes.write("finally");
        trace.add("cleaned up");
      }
    }
  }

  @Test
  void disconnectsRollBackWhatFinallyWroteAndLeakNothing() throws Exception {
    for (int i = 0; i < 10; i++) {
      trace.clear();
      try (Socket socket = client.dial("/write")) {
        trace.waitFor("hanging");
      }
      trace.waitFor("cleaned up");
    }

    waitUntilAllConnectionsAreBack(pool);
    assertThat(notes.committed()).isEmpty();
  }

  @Test
  void timeoutIsThrownOnlyAfterASlowRollbackSoALaterWriteIsKept() throws Exception {
    run(() -> tx.required(() -> {
      try {
        timeOutOnceHanging(() -> tx.requiresNew(() -> {
          notes.write("inner");
          beforeCompletion(Mono.delay(Duration.ofMillis(20)).doOnNext(t -> trace.add("rollback")));
          trace.hang();
        }));
      } catch (TimeoutException e) {
        trace.add("timeout");
        notes.write("catch");
      }
    }));

    assertThat(trace.all()).containsExactly("hanging", "rollback", "timeout");
    assertThat(notes.committed()).containsExactly("catch");
  }

  @Test
  void caughtTimeoutOfAJoinedMethodStopsTheCommit() {
    assertThatThrownBy(() -> run(() -> tx.required(() -> assertThatThrownBy(
                () -> timeOutOnceHanging(() -> tx.required(this::writeAndHang)))
            .isInstanceOf(TimeoutException.class))))
        .isInstanceOf(UnexpectedRollbackException.class);
    assertThat(notes.committed()).isEmpty();
  }

  @Test
  void cancelRollsBackWhateverNoRollbackForSays() {
    assertThatThrownBy(() -> run(() -> timeOutOnceHanging(() -> tx.sparingAll(this::writeAndHang))))
        .isInstanceOf(TimeoutException.class);
    assertThat(notes.committed()).isEmpty();
  }

  @Test
  void cancelDuringTheCommitDoesNotCutItShort() throws Exception {
    Sinks.Empty<Void> cancelled = Sinks.empty();
    Disposable request = mono(() -> tx.required(() -> {
          notes.write("a");
          beforeCompletion(cancelled.asMono().doOnSubscribe(s -> trace.add("committing")));
        }))
        .subscribe();
    trace.waitFor("committing");

    request.dispose();
    cancelled.tryEmitEmpty().orThrow();

    waitUntilAllConnectionsAreBack(pool);
    assertThat(notes.committed()).containsExactly("a");
  }

  @Test
  void timeoutEndsTheWaitForAConnection() {
    int size = pool.getMetrics().orElseThrow().getMaxAllocatedSize();
    List<Connection> all = pool.create().repeat(size - 1).collectList().block();
    try {
      assertThatThrownBy(() -> run(
              () -> withTimeout(Duration.ofMillis(50), () -> tx.required(() -> trace.add("ran")))))
          .isInstanceOf(TimeoutException.class);
    } finally {
      Flux.fromIterable(all).flatMap(Connection::close).blockLast();
    }

    waitUntilAllConnectionsAreBack(pool);
    assertThat(trace.all()).isEmpty();
  }

  @Test
  void wheneverACancelComesAllIsCommittedIfTheCallReturnsAndNothingIfNot() throws Exception {
    Random random = new Random(1);
    List<String> returned = new ArrayList<>();
    double nanos = 1e6;
    for (int i = 0; i < 200; i++) {
      String id = String.valueOf(i);
      cancelAfter(Duration.ofNanos((long) (nanos * random.nextDouble(2))), () -> {
        tx.required(() -> {
          notes.write(id);
          tx.required(() -> notes.write(id));
          tx.nested(() -> notes.write(id));
        });
        returned.addAll(List.of(id, id, id));
      });
      nanos *= returned.contains(id) ? 0.9 : 1.1; // Seeks the time that a call takes.
    }

    assertThat(returned).hasSizeBetween(3, 3 * 199);
    assertThat(notes.committed()).containsExactlyInAnyOrderElementsOf(returned);
  }

  /** The cancel comes from another thread, since H2 answers without letting a task suspend. */
  private static void cancelAfter(Duration delay, Coroutine.OfVoid block) throws Exception {
    run(() -> {
      Task<Void> task = createTask(block);
      Disposable timer = Mono.delay(delay).subscribe(tick -> task.cancel());
      try {
        task.await();
      } catch (CancelledError e) {
        assertThat(task.isCancelled()).isTrue();
      } finally {
        timer.dispose();
      }
    });
  }

  private void writeAndHang() throws Exception {
    notes.write("inner");
    trace.hang();
  }

  /** Runs {@code block}, and times it out when it has come to the point where it hangs. */
  private void timeOutOnceHanging(Coroutine.OfVoid block) throws Exception {
    Task<Void> task = createTask(block);
    toThread(() -> {
      trace.waitFor("hanging");
      return null;
    });
    Async.waitFor(task, Duration.ZERO);
  }

  private static void beforeCompletion(Mono<?> step) throws Exception {
    awaitSingle(TransactionSynchronizationManager.forCurrentTransaction())
        .registerSynchronization(new TransactionSynchronization() {
          @Override
          public Mono<Void> beforeCompletion() {
            return step.then();
          }
        });
  }
}
