package dev.loopbridge.samples;

import static dev.loopbridge.Async.await;
import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.run;
import static dev.loopbridge.Async.sleep;
import static dev.loopbridge.reactor.ReactorBridge.await;
import static dev.loopbridge.reactor.ReactorBridge.awaitSingle;
import static dev.loopbridge.reactor.ReactorBridge.mono;
import static dev.loopbridge.rxjava.RxBridge.single;
import static dev.loopbridge.test.Fault.EMPTY;
import static dev.loopbridge.test.MigrationCheck.assertSameBehaviour;
import static dev.loopbridge.test.MigrationCheck.compare;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.loopbridge.EventLoop;
import dev.loopbridge.LoopTime;
import dev.loopbridge.Task;
import dev.loopbridge.TimeSource;
import dev.loopbridge.test.CoroutineTest;
import dev.loopbridge.test.Form;
import io.reactivex.rxjava3.observers.TestObserver;
import io.reactivex.rxjava3.plugins.RxJavaPlugins;
import io.reactivex.rxjava3.schedulers.TestScheduler;
import java.math.BigDecimal;
import java.nio.file.Path;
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
  static String pollUntilReady(Iterator<String> statuses) {
    String status = statuses.next();
    while (status.equals("pending")) {
      sleep(Duration.ofMinutes(10));
      status = statuses.next();
    }
    return status;
  }

  private final Iterator<String> statuses =
      List.of("pending", "pending", "ready").iterator();

  interface Store {
    Mono<String> find(String sku);
  }

  record ReactorOrders(Store store) {
    Mono<String> offer(String sku) {
      return store.find(sku).map(name -> "Buy " + name);
    }
  }

  record MigratedOrders(Store store) {
    String offer(String sku) throws Exception {
      return "Buy " + awaitSingle(store.find(sku));
    }
  }

  private final Store store = sku -> Mono.just("a " + sku);

  @Test
  void theCheckReportsWhatThePageShows() {
    AssertionError report = assertThrows(AssertionError.class, () -> {
      // sample: testing-check
      assertSameBehaviour(
          probe -> new ReactorOrders(probe.watch(Store.class, store)).offer("kettle"),
          probe -> mono(() -> new MigratedOrders(probe.watch(Store.class, store)).offer("kettle")));
      // end sample
    });

    assertThat(Path.of("../testing.md"))
        .content()
        .contains("```text\n" + report.getMessage() + "\n```");
  }

  @Test
  void theCheckTakesOptions() {
    Form<String> chain =
        probe -> new ReactorOrders(probe.watch(Store.class, store)).offer("kettle");
    Form<String> body =
        probe -> mono(() -> new MigratedOrders(probe.watch(Store.class, store)).offer("kettle"));
    // sample: testing-check-options
    compare(chain, body)
        .alsoFailingWith(() -> new IllegalStateException("The store is closed."))
        .except("store.find", EMPTY) // Each product that is on offer is in the store.
        .comparing(BigDecimal.class, BigDecimal::stripTrailingZeros)
        .assertSame();
    // end sample
  }

  // sample: testing-coroutine-test
  @Test
  @CoroutineTest(virtualTime = true)
  void pollsUntilReady() throws Exception {
    Task<String> status = createTask(() -> pollUntilReady(statuses));
    sleep(Duration.ofMinutes(19));
    assertFalse(status.isDone());
    assertEquals("ready", await(status));
  }
  // end sample

  @Test
  void underRun() throws Exception {
    Duration took = run(TimeSource.virtual(), () -> {
      LoopTime start = EventLoop.current().time();
      assertEquals("ready", pollUntilReady(statuses));
      return EventLoop.current().time().since(start);
    });
    assertEquals(Duration.ofMinutes(20), took);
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
    PublisherProbe<String> query = PublisherProbe.of(Mono.never());
    StepVerifier.withVirtualTime(() -> mono(() -> await(query.mono())))
        .then(query::assertWasSubscribed)
        .thenCancel()
        .verify();
    query.assertWasCancelled();
  }
}
