package dev.loopbridge.spring;

import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.runWithDeadline;
import static dev.loopbridge.Async.toThread;
import static dev.loopbridge.reactor.ReactorBridge.await;
import static dev.loopbridge.reactor.ReactorBridge.mono;
import static dev.loopbridge.spring.HandlerTest.later;
import static java.time.Duration.ZERO;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loopbridge.AsyncConsumer;
import dev.loopbridge.Coroutine;
import dev.loopbridge.Deadline;
import dev.loopbridge.spring.internal.Kernel;
import dev.loopbridge.sync.AsyncBarrier;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.core.annotation.Order;
import org.springframework.transaction.UnexpectedRollbackException;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.event.TransactionPhase;
import org.springframework.transaction.event.TransactionalEventListener;
import org.springframework.transaction.reactive.TransactionalEventPublisher;
import reactor.core.publisher.Mono;

class TransactionEventTest extends TransactionFixture {
  record Placed() {}

  record BeforeCommit(Coroutine.OfVoid block) {}

  record AfterCommit(Coroutine.OfVoid block) {}

  record AfterRollback(Coroutine.OfVoid block) {}

  record MonoBeforeCommit(Mono<?> work) {}

  record Audited(String note) {}

  static class Listeners {
    @Autowired
    Trace trace;

    @Autowired
    Notes notes;

    @TransactionalEventListener(phase = TransactionPhase.BEFORE_COMMIT)
    void on(BeforeCommit event) throws Exception {
      event.block().await();
    }

    @TransactionalEventListener
    void on(AfterCommit event) throws Exception {
      event.block().await();
    }

    @TransactionalEventListener(phase = TransactionPhase.AFTER_ROLLBACK)
    void on(AfterRollback event) throws Exception {
      event.block().await();
    }

    @TransactionalEventListener(phase = TransactionPhase.BEFORE_COMMIT)
    Mono<?> on(MonoBeforeCommit event) {
      return event.work();
    }

    @Order(2)
    @TransactionalEventListener
    @Transactional(propagation = Propagation.REQUIRES_NEW)
    void audit(Audited event) throws Exception {
      notes.write("plain " + event.note());
      trace.add("plain " + event.note());
    }

    @Order(1)
    @TransactionalEventListener(condition = "#event.note() != 'skipped'")
    @Transactional(propagation = Propagation.REQUIRES_NEW)
    Mono<Void> auditInMono(Audited event) {
      return notes
          .insert("mono " + event.note())
          .doOnSuccess(none -> trace.add("mono " + event.note()));
    }

    @TransactionalEventListener(phase = TransactionPhase.BEFORE_COMMIT)
    void beforeCommit(Placed event) {
      trace.add("before commit");
    }

    @TransactionalEventListener
    void afterCommit(Placed event) {
      trace.add("after commit");
    }

    @TransactionalEventListener(phase = TransactionPhase.AFTER_ROLLBACK)
    void afterRollback(Placed event) {
      trace.add("after rollback");
    }
  }

  @Autowired
  ApplicationEventPublisher events;

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void eventOfAnInnerMethodWaitsForTheOuterCommit(boolean nested) throws Exception {
    Coroutine.OfVoid publish = () -> events.publishEvent(new Placed());

    run(() -> tx.required(() -> {
      if (nested) {
        tx.nested(publish);
      } else {
        tx.required(publish);
      }
      trace.add("body");
    }));

    assertThat(trace.all()).containsExactly("body", "before commit", "after commit");
  }

  @Test
  void eventOfAFailedMethodReachesOnlyTheRollbackListener() throws Exception {
    run(() -> surviving(() -> tx.required(() -> {
      events.publishEvent(new Placed());
      writeAndFail("a");
    })));

    assertThat(trace.all()).containsExactly("after rollback");
  }

  @Test
  void springsReactivePublisherStillDeliversOnce() throws Exception {
    var publisher = new TransactionalEventPublisher(events);

    run(() -> tx.required(() -> await(publisher.publishEvent(new Placed()))));

    assertThat(trace.all()).containsExactly("before commit", "after commit");
  }

  @Test
  void beforeCommitListenerAwaitsInTheTransactionAndItsTasksCommitToo() throws Exception {
    var publisher = new TransactionalEventPublisher(events);

    run(() -> tx.required(() -> {
      events.publishEvent(new BeforeCommit(() -> createTask(() -> notes.write(later("task")))));
      events.publishEvent(new MonoBeforeCommit(notes.insert("mono")));
      await(publisher.publishEvent(new BeforeCommit(() -> {
        notes.write("plain");
        assertThat(toThread(notes::committed)).isEmpty();
      })));
    }));

    assertThat(notes.committed()).containsExactly("mono", "plain", "task");
  }

  @Test
  void anyFailureBeforeTheCommitRollsBackWhateverNoRollbackForSays() throws Exception {
    for (Object veto : List.of(
        new BeforeCommit(() -> writeAndFail("listener")),
        new BeforeCommit(() -> createTask(() -> writeAndFail("task"))),
        new MonoBeforeCommit(mono(() -> writeAndFail("mono"))))) {
      trace.clear();

      run(() -> surviving(() -> tx.sparingIo(() -> place(veto, new Placed()))));

      assertThat(trace.all()).endsWith("after rollback").doesNotContain("after commit");
      assertThat(notes.committed()).isEmpty();
    }
  }

  @Test
  void caughtFailureOfAMethodThatAListenerJoinedStopsTheCommit() {
    var event = new BeforeCommit(() -> surviving(() -> tx.required(() -> writeAndFail("inner"))));

    assertThatThrownBy(() -> run(() -> tx.required(() -> place(event))))
        .isInstanceOf(UnexpectedRollbackException.class);
    assertThat(notes.committed()).isEmpty();
  }

  @Test
  void cancelOfAListenerRollsBackAndTheRollbackListenerStillAwaits() throws Exception {
    run(() -> assertTimesOut(deadline -> tx.required(() -> place(
        new BeforeCommit(() -> {
          deadline.reschedule(ZERO);
          trace.hang();
        }),
        new AfterRollback(() -> notes.write(later("compensation")))))));

    assertThat(notes.committed()).containsExactly("compensation");
  }

  @Test
  void eventsOfListenersAndOfASparedFailureAreDelivered() throws Exception {
    run(() -> surviving(() -> tx.sparingIo(() -> {
      place(new MonoBeforeCommit(Mono.just(new Placed())));
      throw new IOException();
    })));

    assertThat(trace.all()).containsExactly("before commit", "after commit");
    assertThat(notes.committed()).containsExactly("order");
  }

  @Test
  void afterCommitListenersHaveCommittedInTheirOrderWhenTheCallReturns() throws Exception {
    run(() -> {
      tx.required(() -> place(new Audited("a"), new Audited("skipped")));

      assertThat(toThread(notes::committed))
          .containsExactly("mono a", "order", "plain a", "plain skipped");
    });

    assertThat(trace.all()).containsExactly("mono a", "plain a", "plain skipped");
  }

  @Test
  void listenersNeedNoSecondConnectionFromAFullPool() throws Exception {
    int size = pool.getMetrics().orElseThrow().getMaxAllocatedSize();
    AsyncBarrier allBegun = new AsyncBarrier(size);

    run(() -> {
      for (int i = 0; i < size; i++) {
        createTask(() -> tx.required(() -> {
          events.publishEvent(new Audited("a"));
          allBegun.await();
        }));
      }
    });

    assertThat(notes.committed()).hasSize(2 * size);
  }

  @Test
  void afterCommitListenerHasTheCallersContextAndNoTransaction() throws Exception {
    var event = new AfterCommit(() -> tx.never(() -> notes.write(MethodSecurityTest.userName())));

    MethodSecurityTest.as("alice", () -> {
      surviving(() -> tx.required(() -> {
        tx.requiresNew(() -> events.publishEvent(event));
        writeAndFail("outer");
      }));
      return null;
    });

    assertThat(notes.committed()).containsExactly("alice");
  }

  @Test
  void cancelDuringAnAfterCommitListenerComesAfterTheCall() throws Exception {
    run(() -> assertTimesOut(deadline -> {
      tx.required(() -> place(new AfterCommit(() -> {
        deadline.reschedule(ZERO);
        notes.write(later("listener"));
      })));
      trace.add("returned");
      await(Mono.never());
    }));

    assertThat(trace.all()).containsExactly("returned");
    assertThat(notes.committed()).containsExactly("listener", "order");
  }

  @Test
  @ExtendWith(OutputCaptureExtension.class)
  void failureAfterTheCommitIsLoggedAndOtherListenersRun(CapturedOutput log) throws Exception {
    run(() -> tx.required(() -> place(new AfterCommit(() -> writeAndFail("a")), new Placed())));

    assertThat(log).contains("Listeners.on(", "failed after a");
    assertThat(trace.all()).containsExactly("before commit", "after commit");
  }

  @Test
  void transactionOfAMonoMethodDeliversOutsideACoroutine() throws Exception {
    var probe = new AfterCommit(() -> trace.add("in a coroutine: " + Kernel.inCoroutine()));

    run(() -> await(tx.reactive(mono(() -> tx.required(() -> place(probe))))));
    run(() -> tx.required(() -> await(tx.reactive(mono(() -> place(probe))))));

    assertThat(trace.all()).containsExactly("in a coroutine: false", "in a coroutine: true");
  }

  private void place(Object... published) throws Exception {
    notes.write("order");
    Stream.of(published).forEach(events::publishEvent);
  }

  private static void assertTimesOut(AsyncConsumer<Deadline> block) {
    assertThatThrownBy(() -> runWithDeadline(null, block)).isInstanceOf(TimeoutException.class);
  }
}
