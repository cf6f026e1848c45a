package dev.loopbridge.spring;

import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.reactor.ReactorBridge.mono;
import static dev.loopbridge.reactor.ReactorBridge.toFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loopbridge.Coroutine;
import dev.loopbridge.EventLoop;
import dev.loopbridge.Future;
import dev.loopbridge.Promise;
import dev.loopbridge.Task;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.transaction.IllegalTransactionStateException;
import org.springframework.transaction.UnexpectedRollbackException;
import org.springframework.transaction.annotation.Propagation;
import reactor.core.publisher.Sinks;

class PropagationTest extends TransactionFixture {
  @ParameterizedTest
  @CsvSource({
    "REQUIRED, ''",
    "REQUIRES_NEW, inner",
    "NESTED, ''",
    "SUPPORTS, ''",
    "NOT_SUPPORTED, inner",
    "MANDATORY, ''"
  })
  void onlyWorkOutsideTheCallersTransactionSurvivesItsRollback(Propagation mode, String left)
      throws Exception {
    run(() -> surviving(() -> tx.required(() -> {
      notes.write("before");
      call(mode, () -> notes.write("inner"));
      writeAndFail("after");
    })));

    assertThat(String.join(" ", notes.committed())).isEqualTo(left);
  }

  @ParameterizedTest
  @CsvSource({
    "REQUIRES_NEW, after before",
    "NESTED, after before",
    "NOT_SUPPORTED, after before inner"
  })
  void callerCanCommitAfterTheFailureOfAMethodThatDidNotJoin(Propagation mode, String left)
      throws Exception {
    run(() -> tx.required(() -> {
      notes.write("before");
      surviving(() -> call(mode, () -> writeAndFail("inner")));
      notes.write("after");
    }));

    assertThat(String.join(" ", notes.committed())).isEqualTo(left);
  }

  @ParameterizedTest
  @CsvSource({
    "REQUIRED, ''",
    "REQUIRES_NEW, ''",
    "NESTED, ''",
    "SUPPORTS, alone",
    "NOT_SUPPORTED, alone",
    "NEVER, alone"
  })
  void withNoCallersTransactionOnlySomeModesBeginOne(Propagation mode, String left)
      throws Exception {
    run(() -> surviving(() -> call(mode, () -> writeAndFail("alone"))));

    assertThat(String.join(" ", notes.committed())).isEqualTo(left);
  }

  @Test
  void mandatoryAndNeverRefuseToRunInTheWrongPlace() {
    assertThatThrownBy(() -> run(() -> tx.mandatory(() -> trace.add("ran"))))
        .isInstanceOf(IllegalTransactionStateException.class);
    assertThatThrownBy(() -> run(() -> tx.required(() -> tx.never(() -> trace.add("ran")))))
        .isInstanceOf(IllegalTransactionStateException.class);
    assertThat(trace.all()).isEmpty();
  }

  @ParameterizedTest
  @EnumSource(names = {"REQUIRES_NEW", "NOT_SUPPORTED"})
  void siblingStaysInTheOuterTransaction(Propagation mode) throws Exception {
    run(() -> surviving(() -> tx.required(() -> {
      besideASibling(mode, () -> notes.write("sibling"), () -> notes.write("inner"));
      writeAndFail("outer");
    })));

    assertThat(notes.committed()).containsExactly("inner");
  }

  @ParameterizedTest
  @EnumSource(names = {"REQUIRES_NEW", "NOT_SUPPORTED"})
  void tasksCanEachLeaveTheTransactionAndWriteAtOnce(Propagation mode) throws Exception {
    run(() -> tx.required(() -> {
      for (String note : List.of("a", "b")) {
        createTask(() -> call(mode, () -> {
          createTask(() -> notes.write(note + 1));
          createTask(() -> notes.write(note + 2));
        }));
      }
    }));

    assertThat(notes.committed()).containsExactly("a1", "a2", "b1", "b2");
  }

  @Test
  void savepointContainsTheFailureOfAMethodThatJoinedIt() throws Exception {
    run(() -> tx.required(() -> {
      surviving(() -> tx.nested(() -> tx.required(() -> writeAndFail("thrown"))));
      assertThatThrownBy(() ->
              tx.nested(() -> surviving(() -> tx.required(() -> writeAndFail("caught")))))
          .isInstanceOf(UnexpectedRollbackException.class);
      notes.write("outer");
    }));

    assertThat(notes.committed()).containsExactly("outer");
  }

  @Test
  void savepointDoesNotForgiveAnEarlierFailure() {
    assertThatThrownBy(() -> run(() -> tx.required(() -> {
          surviving(() -> tx.required(() -> writeAndFail("joined")));
          surviving(() -> tx.nested(() -> writeAndFail("nested")));
        })))
        .isInstanceOf(UnexpectedRollbackException.class)
        .hasRootCauseMessage("failed after joined");
    assertThat(notes.committed()).isEmpty();
  }

  @Test
  void savepointsNest() throws Exception {
    run(() -> tx.required(() -> tx.nested(() -> {
      notes.write("kept");
      surviving(() -> tx.nested(() -> writeAndFail("undone")));
    })));

    assertThat(notes.committed()).containsExactly("kept");
  }

  @Test
  void siblingsWriteCommitsBesideASavepointThatSucceeds() throws Exception {
    run(() -> tx.required(() -> besideASibling(
        Propagation.NESTED, () -> notes.write("sibling"), () -> notes.write("inner"))));

    assertThat(notes.committed()).containsExactly("inner", "sibling");
  }

  @Test
  void transactionFailsIfASavepointTookASiblingsWriteWithIt() {
    assertThatThrownBy(() -> run(() -> tx.required(() -> {
          notes.write("outer");
          surviving(() -> besideASibling(
              Propagation.NESTED, () -> notes.write("sibling"), () -> writeAndFail("inner")));
        })))
        .isInstanceOf(UnexpectedRollbackException.class)
        .cause()
        .hasMessageContaining("also undid what another task had done");
    assertThat(notes.committed()).isEmpty();
  }

  @Test
  void transactionFailsIfASavepointTookTheWriteOfAChainThatWasAlreadyAwaited() {
    Sinks.Empty<Void> entered = Sinks.empty();

    assertThatThrownBy(() -> run(() -> tx.required(() -> {
          Future<Void> chain = toFuture(entered.asMono().then(notes.insert("sibling")));
          surviving(() -> tx.nested(() -> {
            entered.tryEmitEmpty().orThrow();
            chain.await();
            writeAndFail("inner");
          }));
        })))
        .isInstanceOf(UnexpectedRollbackException.class)
        .cause()
        .hasMessageContaining("also undid what another task had done");
    assertThat(notes.committed()).isEmpty();
  }

  @Test
  void chainThatWritesOnlyAfterASavepointHasRolledBackCommits() throws Exception {
    Sinks.Empty<Void> left = Sinks.empty();

    run(() -> tx.required(() -> {
      Future<Void> chain = toFuture(left.asMono()
          .then(tx.reactive(mono(() -> tx.nested(() -> notes.write("chain"))))));
      surviving(() -> tx.nested(() -> writeAndFail("inner")));
      left.tryEmitEmpty().orThrow();
      chain.await();
    }));

    assertThat(notes.committed()).containsExactly("chain");
  }

  @Test
  void overlappingSavepointsAreRefused() throws Exception {
    run(() -> tx.required(() -> besideASibling(
        Propagation.NESTED,
        () -> assertThatThrownBy(() -> tx.nested(() -> notes.write("second")))
            .hasMessageContaining("savepoints would overlap"),
        () -> notes.write("first"))));

    assertThat(notes.committed()).containsExactly("first");
  }

  /** Enters a method, lets another task run {@code sibling}, and then runs {@code inner} in it. */
  private void besideASibling(Propagation mode, Coroutine.OfVoid sibling, Coroutine.OfVoid inner)
      throws Exception {
    Promise<Void> entered = EventLoop.current().createFuture();
    Task<Void> other = createTask(() -> {
      entered.await();
      sibling.await();
    });
    call(mode, () -> {
      entered.complete(null);
      other.await();
      inner.await();
    });
  }
}
