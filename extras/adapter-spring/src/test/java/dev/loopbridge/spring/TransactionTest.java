package dev.loopbridge.spring;

import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.toThread;
import static dev.loopbridge.reactor.ReactorBridge.await;
import static dev.loopbridge.reactor.ReactorBridge.awaitSingle;
import static dev.loopbridge.reactor.ReactorBridge.mono;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.FileNotFoundException;
import java.util.List;
import java.util.concurrent.TimeoutException;
import org.aspectj.lang.JoinPoint;
import org.aspectj.lang.annotation.Aspect;
import org.aspectj.lang.annotation.Before;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.http.ResponseEntity;
import org.springframework.transaction.UnexpectedRollbackException;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.reactive.TransactionSynchronization;
import org.springframework.transaction.reactive.TransactionSynchronizationManager;
import org.springframework.transaction.reactive.TransactionalOperator;
import reactor.core.publisher.Mono;

class TransactionTest extends TransactionFixture {
  static class Audited {
    @Transactional
    void transfer(String account) {}
  }

  @Aspect
  static class Auditor {
    @Autowired
    Trace trace;

    @Before("execution(* dev.loopbridge.spring.TransactionTest.Audited.*(..)) && args(account)")
    void audit(JoinPoint call, String account) {
      trace.add(call.getSignature().getName() + " " + account);
    }
  }

  @Test
  void methodHasCommittedWhenItReturnsItsValue() throws Exception {
    run(() -> {
      String result = tx.returning(() -> {
        notes.write("a");
        assertThat(toThread(notes::committed)).isEmpty();
        return "done";
      });

      assertThat(result).isEqualTo("done");
      assertThat(toThread(notes::committed)).containsExactly("a");
    });
  }

  @Test
  void blockIsRefusedInAPlainMethod() {
    assertThatIllegalStateException()
        .isThrownBy(() -> run(() -> tx.required(() -> Mono.just(1).hide().block())))
        .withMessageStartingWith("block()/blockFirst()/blockLast() are blocking");
  }

  @Test
  void checkedExceptionRollsBackAndIsThrownAsItIs() {
    var failure = new TimeoutException();

    assertThatThrownBy(() -> run(() -> tx.required(() -> {
          notes.write("a");
          throw failure;
        })))
        .isSameAs(failure);
    assertThat(notes.committed()).isEmpty();
  }

  @Test
  void noRollbackForCommitsUnlessACloserRuleSaysOtherwise() throws Exception {
    run(() -> {
      surviving(() -> tx.sparingIo(() -> writeAndFail("spared")));
      surviving(() -> tx.sparingIo(() -> {
        notes.write("closer rule");
        throw new FileNotFoundException();
      }));
      assertThatThrownBy(() -> tx.sparingIo(() -> {
            notes.write("not named");
            throw new TimeoutException();
          }))
          .isInstanceOf(TimeoutException.class);
    });

    assertThat(notes.committed()).containsExactly("spared");
  }

  @Test
  void commitWaitsForTheMethodsTasksAndFailsWithThem() throws Exception {
    run(() -> {
      tx.required(() -> createTask(() -> notes.write(HandlerTest.later("late"))));
      surviving(() -> tx.required(() -> {
        notes.write("body");
        createTask(() -> writeAndFail("task"));
      }));
    });

    assertThat(notes.committed()).containsExactly("late");
  }

  @Test
  void failedCommitIsThrownAndTheResultDiscarded() {
    var failure = new IllegalStateException("vetoed");
    Mono<String> call = mono(() -> tx.returning(() -> {
      notes.write("a");
      awaitSingle(TransactionSynchronizationManager.forCurrentTransaction())
          .registerSynchronization(new TransactionSynchronization() {
            @Override
            public Mono<Void> beforeCommit(boolean readOnly) {
              return Mono.error(failure);
            }
          });
      return "result";
    }));

    assertThatThrownBy(call.doOnDiscard(String.class, trace::add)::block).isSameAs(failure);
    assertThat(trace.all()).containsExactly("result");
    assertThat(notes.committed()).isEmpty();
  }

  @Test
  void caughtFailureOfAJoinedMethodStopsTheCommit() {
    assertThatThrownBy(() -> run(() -> tx.required(() -> {
          surviving(() -> tx.required(() -> writeAndFail("inner")));
          notes.write("outer");
        })))
        .isInstanceOf(UnexpectedRollbackException.class)
        .hasMessageContainingAll("Transactions.required", "NESTED or REQUIRES_NEW")
        .hasRootCauseMessage("failed after inner");
    assertThat(notes.committed()).isEmpty();
  }

  @Test
  void caughtFailureOfAJoinedReactiveMethodStopsTheCommit() {
    Mono<Void> failing = notes.insert("inner").then(Mono.error(new ArithmeticException()));

    assertThatThrownBy(() ->
            run(() -> tx.required(() -> assertThatThrownBy(() -> await(tx.reactive(failing)))
                .isInstanceOf(ArithmeticException.class))))
        .isInstanceOf(UnexpectedRollbackException.class);
    assertThat(notes.committed()).isEmpty();
  }

  @Test
  void caughtFailureStopsTheCommitOfAReactiveMethodOrAnOperatorToo(
      @Autowired TransactionalOperator operator) {
    Mono<Void> work = mono(() -> surviving(() -> tx.required(() -> writeAndFail("inner"))));

    for (Mono<Void> outer : List.of(tx.reactive(work), operator.transactional(work))) {
      assertThatIllegalStateException()
          .isThrownBy(outer::block)
          .withMessageContaining("a method that joined it failed");
    }
    assertThat(notes.committed()).isEmpty();
  }

  @Test
  void sparedFailureOfAJoinedMethodLetsTheCommitHappen() throws Exception {
    run(() -> tx.required(() -> surviving(() -> tx.sparingIo(() -> writeAndFail("inner")))));

    assertThat(notes.committed()).containsExactly("inner");
  }

  @Test
  void reactiveMethodJoinsAPlainOneAndTheOtherWayRound() throws Exception {
    run(() -> surviving(() -> tx.required(() -> {
      await(tx.reactive(mono(() -> tx.mandatory(() -> notes.write("innermost")))));
      writeAndFail("outer");
    })));

    assertThat(notes.committed()).isEmpty();
  }

  @Test
  void callOutsideACoroutineIsRefusedBeforeItRuns() {
    assertThatIllegalStateException()
        .isThrownBy(() -> tx.required(() -> trace.add("ran")))
        .withMessageContainingAll("Transactions.required() is @Transactional", "mono(() -> ...)");
    assertThat(trace.all()).isEmpty();
  }

  @Test
  void publisherThatWouldEscapeTheTransactionIsRefused() {
    assertThatIllegalStateException()
        .isThrownBy(() -> run(() -> {
          var unused = tx.returning(() -> {
            notes.write("before");
            return notes.insert("escaped");
          });
        }))
        .withMessageContaining("would run after its transaction has ended");
    assertThat(notes.committed()).isEmpty();
  }

  @Test
  void publisherInsideAResponseEntityIsRefused() throws Exception {
    assertThatIllegalStateException()
        .isThrownBy(() -> run(() -> tx.respondingLater(() -> trace.add("ran"))))
        .withMessageContainingAll("Transactions.respondingLater()", "ResponseEntity");
    assertThatIllegalStateException()
        .isThrownBy(() -> run(() -> tx.returning(() -> {
          notes.write("before");
          return ResponseEntity.ok(notes.insert("escaped").flux());
        })))
        .withMessageContaining("ResponseEntity");
    run(() -> tx.returning(() -> ResponseEntity.ok("plain")));

    assertThat(trace.all()).isEmpty();
    assertThat(notes.committed()).isEmpty();
  }

  @Test
  void readOnlyReachesTheStatementsOfAMethodWithoutATransaction() throws Exception {
    Mono<Void> probe = TransactionSynchronizationManager.forCurrentTransaction()
        .doOnNext(state -> trace.add(
            state.isCurrentTransactionReadOnly() + " " + state.isActualTransactionActive()))
        .then();

    run(() -> {
      await(tx.reactiveReadOnlySupports(probe));
      tx.readOnlySupports(() -> await(probe));
      tx.readOnlySupports(() -> tx.supports(() -> await(probe)));
      tx.readOnlySupports(() -> tx.required(() -> await(probe)));
    });

    assertThat(trace.all()).containsExactly("true false", "true false", "true false", "false true");
  }

  @Test
  void tasksOfAReadOnlyMethodWithoutATransactionCanSendStatementsAtOnce() throws Exception {
    run(() -> tx.readOnlySupports(() -> {
      for (String note : List.of("a", "b", "c", "d", "e", "f")) {
        createTask(() -> notes.write(note));
      }
    }));

    assertThat(notes.committed()).hasSize(6);
  }

  @Test
  void aspectInsideTheTransactionSeesItsJoinPoint(@Autowired Audited audited) throws Exception {
    run(() -> audited.transfer("savings"));

    assertThat(trace.all()).containsExactly("transfer savings");
  }
}
