package dev.loopbridge.samples;

import static dev.loopbridge.Async.await;
import static dev.loopbridge.Async.run;
import static dev.loopbridge.Async.sleep;
import static dev.loopbridge.reactor.ReactorBridge.await;
import static dev.loopbridge.reactor.ReactorBridge.mono;
import static dev.loopbridge.rxjava.RxBridge.single;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.loopbridge.EventLoop;
import dev.loopbridge.LoopTime;
import dev.loopbridge.TimeSource;
import io.reactivex.rxjava3.observers.TestObserver;
import io.reactivex.rxjava3.plugins.RxJavaPlugins;
import io.reactivex.rxjava3.schedulers.TestScheduler;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Mono;
import reactor.test.StepVerifier;
import reactor.test.publisher.PublisherProbe;

/** The samples of testing.md. */
class TestingPageTest {
  // sample: testing-subject
  static String pollUntilReady(Iterator<String> statuses) {
    String status = statuses.next();
    while (status.equals("pending")) {
      sleep(Duration.ofMinutes(10));
      status = statuses.next();
    }
    return status;
  }
  // end sample

  private final Iterator<String> statuses =
      List.of("pending", "pending", "ready").iterator();

  @Test
  void underRun() throws Exception {
    // sample: testing-run
    Duration took = run(TimeSource.virtual(), () -> {
      LoopTime start = EventLoop.current().time();
      assertEquals("ready", pollUntilReady(statuses));
      return EventLoop.current().time().since(start);
    });
    assertEquals(Duration.ofMinutes(20), took);
    // end sample
  }

  @Test
  void underStepVerifier() {
    // sample: testing-step-verifier
    StepVerifier.withVirtualTime(() -> mono(() -> pollUntilReady(statuses)))
        .expectSubscription()
        .expectNoEvent(Duration.ofMinutes(20))
        .expectNext("ready")
        .verifyComplete();
    // end sample
  }

  @Test
  void underATestScheduler() {
    // sample: testing-test-scheduler
    TestScheduler time = new TestScheduler();
    RxJavaPlugins.setComputationSchedulerHandler(real -> time);
    try {
      TestObserver<String> observer = single(() -> pollUntilReady(statuses)).test();
      time.advanceTimeBy(19, TimeUnit.MINUTES);
      observer.assertEmpty();
      time.advanceTimeBy(1, TimeUnit.MINUTES);
      observer.assertResult("ready");
    } finally {
      RxJavaPlugins.reset();
    }
    // end sample
  }

  @Test
  void aCancelReachesTheSource() {
    // sample: testing-cancel
    PublisherProbe<String> query = PublisherProbe.of(Mono.never());
    StepVerifier.withVirtualTime(() -> mono(() -> await(query.mono())))
        .then(query::assertWasSubscribed)
        .thenCancel()
        .verify();
    query.assertWasCancelled();
    // end sample
  }
}
