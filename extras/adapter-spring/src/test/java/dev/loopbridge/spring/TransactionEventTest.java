package dev.loopbridge.spring;

import static dev.loopbridge.reactor.ReactorBridge.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loopbridge.Coroutine;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.transaction.event.TransactionPhase;
import org.springframework.transaction.event.TransactionalEventListener;
import org.springframework.transaction.reactive.TransactionalEventPublisher;

class TransactionEventTest extends TransactionFixture {
  record Placed() {}

  static class Listeners {
    @Autowired
    Trace trace;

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
}
