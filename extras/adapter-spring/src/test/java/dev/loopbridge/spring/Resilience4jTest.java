package dev.loopbridge.spring;

import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.sleep;
import static dev.loopbridge.Async.toThread;
import static dev.loopbridge.Async.uncancellable;
import static dev.loopbridge.Async.withTimeout;
import static dev.loopbridge.reactor.ReactorBridge.await;
import static dev.loopbridge.reactor.ReactorBridge.mono;
import static io.github.resilience4j.circuitbreaker.CircuitBreaker.State.CLOSED;
import static java.time.Duration.ZERO;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loopbridge.Async;
import dev.loopbridge.Coroutine;
import dev.loopbridge.TimeSource;
import io.github.resilience4j.bulkhead.BulkheadConfig;
import io.github.resilience4j.bulkhead.BulkheadFullException;
import io.github.resilience4j.bulkhead.BulkheadRegistry;
import io.github.resilience4j.bulkhead.annotation.Bulkhead;
import io.github.resilience4j.circuitbreaker.CallNotPermittedException;
import io.github.resilience4j.circuitbreaker.CircuitBreakerRegistry;
import io.github.resilience4j.circuitbreaker.annotation.CircuitBreaker;
import io.github.resilience4j.ratelimiter.RateLimiterConfig;
import io.github.resilience4j.ratelimiter.RateLimiterRegistry;
import io.github.resilience4j.ratelimiter.RequestNotPermitted;
import io.github.resilience4j.ratelimiter.annotation.RateLimiter;
import io.github.resilience4j.retry.MaxRetriesExceededException;
import io.github.resilience4j.retry.RetryConfig;
import io.github.resilience4j.retry.RetryRegistry;
import io.github.resilience4j.retry.annotation.Retry;
import io.github.resilience4j.timelimiter.TimeLimiterConfig;
import io.github.resilience4j.timelimiter.TimeLimiterRegistry;
import io.github.resilience4j.timelimiter.annotation.TimeLimiter;
import java.io.IOException;
import java.net.Socket;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

/** Each test has instances of its own, under {@link #name}. The Mono forms are the controls. */
class Resilience4jTest extends TransactionFixture {
  @RestController
  static class Vendor {
    @Autowired
    Trace trace;

    @Suspending
    @GetMapping("/breaker/plain/{name}")
    @CircuitBreaker(name = "#root.args[0]")
    public void hang(@PathVariable String name) throws Exception {
      trace.hang();
    }

    @GetMapping("/breaker/mono/{name}")
    @CircuitBreaker(name = "#root.args[0]")
    public Mono<Void> hangInMono(@PathVariable String name) {
      return mono(trace::hang);
    }

    @CircuitBreaker(name = "#root.args[0]")
    public String broken(String name, Coroutine<String> block) throws Exception {
      return block.await();
    }

    @Retry(name = "#root.args[0]")
    public String retried(String name, Coroutine<String> block) throws Exception {
      return block.await();
    }

    @Retry(name = "#root.args[0]")
    @Transactional
    public String retriedTransaction(String name, Coroutine<String> block) throws Exception {
      return block.await();
    }

    @RateLimiter(name = "#root.args[0]")
    public String paced(String name, Coroutine<String> block) throws Exception {
      return block.await();
    }

    @Bulkhead(name = "#root.args[0]")
    public String bounded(String name, Coroutine<String> block) throws Exception {
      return block.await();
    }

    @TimeLimiter(name = "#root.args[0]")
    public String timed(String name, Coroutine<String> block) throws Exception {
      return block.await();
    }

    @Retry(name = "#root.args[0]", fallbackMethod = "fallback")
    @CircuitBreaker(name = "#root.args[0]")
    @RateLimiter(name = "#root.args[0]")
    @TimeLimiter(name = "#root.args[0]")
    @Bulkhead(name = "#root.args[0]")
    public String allFive(String name, Coroutine<String> block) throws Exception {
      return block.await();
    }

    @Retry(name = "#root.args[0]", fallbackMethod = "monoFallback")
    @CircuitBreaker(name = "#root.args[0]")
    @RateLimiter(name = "#root.args[0]")
    @TimeLimiter(name = "#root.args[0]")
    @Bulkhead(name = "#root.args[0]")
    public Mono<String> allFiveInMono(String name, Coroutine<String> block) {
      return mono(block);
    }

    public String fallback(Throwable failure) throws Exception {
      trace.add("fallback");
      return HandlerTest.later(failure.getClass().getSimpleName());
    }

    public Mono<String> monoFallback(Throwable failure) {
      return mono(() -> fallback(failure));
    }
  }

  @CircuitBreaker(name = "class")
  static class GuardedClass {
    public int rate() {
      return 1;
    }

    public Object anything(Object value) {
      return value;
    }
  }

  @Autowired
  Vendor vendor;

  @Autowired
  CircuitBreakerRegistry breakers;

  @Autowired
  RetryRegistry retries;

  @Autowired
  BulkheadRegistry bulkheads;

  @Autowired
  TimeLimiterRegistry timeLimiters;

  private final String name = "n" + UUID.randomUUID();
  private final AtomicInteger attempts = new AtomicInteger();

  @ParameterizedTest
  @ValueSource(strings = {"plain", "mono"})
  void halfOpenBreakerRecoversAfterTenClientsHaveLeft(String form) throws Exception {
    var breaker = breakers.circuitBreaker(name);
    breaker.transitionToOpenState();
    breaker.transitionToHalfOpenState();

    for (int i = 0; i < 10; i++) {
      trace.clear();
      try (Socket socket = client.dial("/breaker/" + form + "/" + name)) {
        trace.waitFor("hanging");
      }
    }
    eventually("A permit was not returned", () -> {
      long free =
          IntStream.range(0, 10).filter(i -> breaker.tryAcquirePermission()).count();
      LongStream.range(0, free).forEach(i -> breaker.releasePermission());
      return free == 10;
    });
    assertThat(breaker.getMetrics().getNumberOfBufferedCalls()).isZero();
    for (int i = 0; i < 10; i++) {
      run(() -> vendor.broken(name, () -> "up"));
    }

    assertThat(breaker.getState()).isEqualTo(CLOSED);
  }

  @Test
  void openBreakerRefusesTheCall() {
    breakers.circuitBreaker(name).transitionToOpenState();

    assertThatThrownBy(() -> run(() -> vendor.broken(name, this::fail)))
        .isInstanceOf(CallNotPermittedException.class);
    assertThat(attempts).hasValue(0);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void callersTimeoutIsNotCountedRetriedOrGivenToTheFallback(boolean plain) throws Exception {
    retryAtOnce();

    run(() -> assertThatThrownBy(() -> withTimeout(ZERO, () -> allFive(plain, this::hang)))
        .isInstanceOf(TimeoutException.class));

    assertThat(trace.all()).isEmpty();
    assertThat(attempts.get()).isLessThan(2);
    assertThat(breakers.circuitBreaker(name).getMetrics().getNumberOfBufferedCalls())
        .isZero();
    assertThat(retries.retry(name).getMetrics().getNumberOfTotalCalls()).isZero();
    assertThat(freePermits()).isEqualTo(BulkheadConfig.DEFAULT_MAX_CONCURRENT_CALLS);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void failureIsCountedRetriedAndGivenToTheFallback(boolean plain) throws Exception {
    retryAtOnce();

    run(() -> assertThat(allFive(plain, this::fail)).isEqualTo("IOException"));

    assertThat(attempts).hasValue(3);
    assertThat(failedCalls()).isEqualTo(3);
    assertThat(freePermits()).isEqualTo(BulkheadConfig.DEFAULT_MAX_CONCURRENT_CALLS);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void timeLimitersTimeoutIsAFailureLikeAnyOther(boolean plain) throws Exception {
    retryAtOnce();
    limitTime().getEventPublisher().onTimeout(event -> trace.add("timeout"));

    run(() -> assertThat(allFive(plain, this::hang)).isEqualTo("TimeoutException"));

    assertThat(trace.all()).containsExactly("timeout", "timeout", "timeout", "fallback");
    assertThat(failedCalls()).isEqualTo(3);
  }

  @Test
  void timeLimiterEndsTheMethodsTasksBeforeItThrows() throws Exception {
    limitTime();

    Async.run(TimeSource.virtual(), () -> {
      assertThatThrownBy(() -> vendor.timed(name, () -> {
            createTask(this::sleepUntilCancelled);
            return "started";
          }))
          .isInstanceOf(TimeoutException.class);
      trace.add("thrown");
    });

    assertThat(trace.all()).containsExactly("task ended", "thrown");
  }

  @Test
  void timeLimitThatPassesAfterTheCommitIsNotRetried(@Autowired ApplicationEventPublisher events)
      throws Exception {
    retryAtOnce();
    timeLimiters.timeLimiter(
        name, TimeLimiterConfig.custom().timeoutDuration(ofMillis(300)).build());
    Coroutine<String> place = () -> tx.returning(() -> {
      notes.write("order");
      events.publishEvent(new TransactionEventTest.AfterCommit(() -> sleep(ofMillis(300))));
      return "placed";
    });

    run(() -> assertThat(vendor.allFive(name, place)).isEqualTo("placed"));

    assertThat(notes.committed()).containsExactly("order");
  }

  @Test
  void timeLimitThatTheMethodOutlastsStillFailsItIfATaskIsLost() throws Exception {
    limitTime();
    Coroutine.OfVoid outlast = () -> uncancellable(() -> sleep(ofHours(2)));
    Coroutine.OfVoid startTask = () -> createTask(this::sleepUntilCancelled);

    Async.run(TimeSource.virtual(), () -> {
      for (var steps : List.of(List.of(startTask, outlast), List.of(outlast, startTask))) {
        assertThatThrownBy(() -> vendor.timed(name, () -> {
              steps.get(0).await();
              steps.get(1).await();
              return "done";
            }))
            .isInstanceOf(TimeoutException.class);
      }
    });
  }

  @Test
  void callersTimeoutThatTheMethodOutlastsComesAtTheNextAwait() throws Exception {
    Coroutine<String> outlast = () -> uncancellable(() -> {
      sleep(ofHours(1));
      return "done";
    });

    Async.run(TimeSource.virtual(), () -> {
      assertThatThrownBy(() -> withTimeout(ofSeconds(1), () -> {
            trace.add(vendor.broken(name, outlast));
            sleep(ofHours(1));
          }))
          .isInstanceOf(TimeoutException.class);
    });

    assertThat(trace.all()).containsExactly("done");
  }

  @Test
  void fiveRetriedCallsWaitSideBySide() throws Exception {
    retries.retry(
        name, RetryConfig.custom().maxAttempts(2).waitDuration(ofHours(1)).build());

    Async.run(TimeSource.virtual(), () -> {
      for (int i = 0; i < 5; i++) {
        createTask(() -> surviving(() -> vendor.retried(name, this::fail)));
      }
      sleep(ofHours(1).minusSeconds(1));
      assertThat(attempts).hasValue(5);
      sleep(ofSeconds(2));
      assertThat(attempts).hasValue(10);
    });
  }

  @Test
  void failureOfATaskFailsItsAttemptAndEndsItsOtherTasks() throws Exception {
    retryAtOnce();

    run(() -> surviving(() -> vendor.retried(name, () -> {
      trace.add("attempt");
      createTask(this::sleepUntilCancelled);
      createTask(this::fail);
      return "started";
    })));

    assertThat(String.join(", ", trace.all()))
        .isEqualTo("attempt, task ended, attempt, task ended, attempt, task ended");
  }

  @Test
  void nullResultIsRetriedIfThePredicateSaysSo() {
    retries.retry(
        name,
        RetryConfig.custom()
            .waitDuration(ZERO)
            .retryOnResult(Objects::isNull)
            .failAfterMaxAttempts(true)
            .build());

    assertThatThrownBy(() -> run(() -> vendor.retried(name, () -> {
          attempts.incrementAndGet();
          return null;
        })))
        .isInstanceOf(MaxRetriesExceededException.class);
    assertThat(attempts).hasValue(3);
  }

  @Test
  void eachAttemptHasATransactionOfItsOwn() throws Exception {
    retryAtOnce();

    run(() -> vendor.retriedTransaction(name, () -> {
      notes.write("attempt " + attempts.get());
      return attempts.get() < 2 ? fail() : "done";
    }));

    assertThat(notes.committed()).containsExactly("attempt 2");
  }

  @Test
  void rateLimiterSuspendsUntilItsNextPeriodAndRefusesALongerWait(
      @Autowired RateLimiterRegistry limiters) throws Exception {
    limiters.rateLimiter(
        name,
        RateLimiterConfig.custom()
            .limitForPeriod(1)
            .limitRefreshPeriod(ofHours(1))
            .timeoutDuration(ofHours(1))
            .build());

    Async.run(TimeSource.virtual(), () -> {
      trace.add(vendor.paced(name, () -> "first"));
      createTask(() -> trace.add(vendor.paced(name, () -> "second")));
      sleep(ofMillis(1));
      assertThatThrownBy(() -> vendor.paced(name, () -> "third"))
          .isInstanceOf(RequestNotPermitted.class);
      trace.add("refused");
      sleep(ofHours(1));
    });

    assertThat(trace.all()).containsExactly("first", "refused", "second");
  }

  @Test
  void bulkheadCountsASuspendedCall() throws Exception {
    bulkheads.bulkhead(name, BulkheadConfig.custom().maxConcurrentCalls(1).build());

    run(() -> vendor.bounded(name, () -> {
      assertThatThrownBy(createTask(() -> vendor.bounded(name, this::fail))::await)
          .isInstanceOf(BulkheadFullException.class);
      return "done";
    }));

    assertThat(freePermits()).isEqualTo(1);
  }

  @Test
  void bulkheadThatWaitsIsRefusedPastTheBreakerTheRetryAndTheFallback() throws Exception {
    bulkheads.bulkhead(
        name, BulkheadConfig.custom().maxWaitDuration(ofMillis(1)).build());

    assertThatIllegalStateException()
        .isThrownBy(() -> run(() -> vendor.allFive(name, this::fail)))
        .withMessageContainingAll("Vendor#allFive", "maxWaitDuration", "AsyncSemaphore");

    assertThat(attempts).hasValue(0);
    assertThat(failedCalls()).isZero();
    assertThat(retries.retry(name).getMetrics().getNumberOfTotalCalls()).isZero();
    assertThat(Async.run(() -> toThread(() -> vendor.bounded(name, () -> "blocking"))))
        .isEqualTo("blocking");
  }

  @Test
  void methodThatNeverSuspendsGivesNoOtherTaskATurn(@Autowired GuardedClass guarded)
      throws Exception {
    int[] total = {0};
    Coroutine.OfVoid add = () -> {
      for (int i = 0; i < 1000; i++) {
        total[0] += guarded.rate();
      }
    };

    run(() -> {
      createTask(add);
      createTask(add);
    });

    assertThat(total[0]).isEqualTo(2000);
  }

  @Test
  void publisherIsJustAValueToAMethodThatIsDeclaredPlain(@Autowired GuardedClass guarded)
      throws Exception {
    Mono<String> value = Mono.just("value");

    run(() -> assertThat(guarded.anything(value)).isSameAs(value));
  }

  private String allFive(boolean plain, Coroutine<String> block) throws Exception {
    return plain ? vendor.allFive(name, block) : await(vendor.allFiveInMono(name, block));
  }

  private void retryAtOnce() {
    retries.retry(name, RetryConfig.custom().waitDuration(ZERO).build());
  }

  private io.github.resilience4j.timelimiter.TimeLimiter limitTime() {
    return timeLimiters.timeLimiter(
        name, TimeLimiterConfig.custom().timeoutDuration(ofMillis(5)).build());
  }

  private int failedCalls() {
    return breakers.circuitBreaker(name).getMetrics().getNumberOfFailedCalls();
  }

  private int freePermits() {
    return bulkheads.bulkhead(name).getMetrics().getAvailableConcurrentCalls();
  }

  private String fail() throws IOException {
    attempts.incrementAndGet();
    throw new IOException("down");
  }

  private String hang() throws Exception {
    attempts.incrementAndGet();
    return await(Mono.never());
  }

  private void sleepUntilCancelled() {
    try {
      sleep(ofHours(1));
    } finally {
      trace.add("task ended");
    }
  }
}
