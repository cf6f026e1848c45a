package dev.loopbridge.spring.boot4;

import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.reactor.ReactorBridge.await;
import static dev.loopbridge.reactor.ReactorBridge.mono;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loopbridge.Async;
import dev.loopbridge.Coroutine;
import dev.loopbridge.Task;
import dev.loopbridge.spring.autoconfigure.LoopbridgeAutoConfiguration;
import dev.loopbridge.sync.AsyncEvent;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.resilience.InvocationRejectedException;
import org.springframework.resilience.annotation.ConcurrencyLimit;
import org.springframework.resilience.annotation.ConcurrencyLimit.ThrottlePolicy;
import org.springframework.resilience.annotation.EnableResilientMethods;
import org.springframework.resilience.annotation.Retryable;
import reactor.core.publisher.Mono;

/** The annotations that came with Spring Framework 7. */
class ResilienceTest {
  @EnableResilientMethods
  static class Application {}

  static class Vendor {
    @Retryable(delay = 1)
    void retried(Coroutine.OfVoid block) throws Exception {
      block.await();
    }

    @Retryable(delay = 1)
    Mono<Void> retriedMono(Coroutine.OfVoid block) {
      return mono(block);
    }

    @ConcurrencyLimit(limit = 1, policy = ThrottlePolicy.REJECT)
    void rejecting(Coroutine.OfVoid block) throws Exception {
      block.await();
    }
  }

  @ConcurrencyLimit(1)
  static class Limited {
    void call(Coroutine.OfVoid block) throws Exception {
      block.await();
    }
  }

  private final ConfigurableApplicationContext beans = new AnnotationConfigApplicationContext(
      Application.class, Vendor.class, Limited.class, LoopbridgeAutoConfiguration.class);
  private final Vendor vendor = beans.getBean(Vendor.class);
  private final AtomicInteger calls = new AtomicInteger();

  @AfterEach
  void stop() {
    beans.close();
  }

  @Test
  void retryableIsRefusedBeforeItRuns() {
    assertThatIllegalStateException()
        .isThrownBy(() -> Async.run(() -> vendor.retried(calls::incrementAndGet)))
        .withMessageContainingAll("Vendor.retried()", "@Retryable", "Return mono(");
    assertThat(calls).hasValue(0);
  }

  @Test
  void retryableOnAMonoRetriesAFailureAndNotACancel() throws Exception {
    Async.run(() -> {
      AsyncEvent secondAttempt = new AsyncEvent();
      Mono<Void> retried = vendor.retriedMono(() -> {
        if (calls.incrementAndGet() == 1) {
          throw new IOException();
        }
        secondAttempt.set();
        await(Mono.never());
      });
      Task<Void> task = createTask(() -> await(retried));
      secondAttempt.await();

      assertThatThrownBy(() -> Async.waitFor(task, Duration.ZERO))
          .isInstanceOf(TimeoutException.class);
    });

    assertThat(calls).hasValue(2);
  }

  @Test
  void concurrencyLimitThatWaitsIsRefusedBeforeItRuns() {
    Limited limited = beans.getBean(Limited.class);

    assertThatIllegalStateException()
        .isThrownBy(() -> Async.run(() -> limited.call(calls::incrementAndGet)))
        .withMessageContainingAll("Limited.call()", "@ConcurrencyLimit", "AsyncSemaphore");
    assertThat(calls).hasValue(0);
  }

  @Test
  void concurrencyLimitThatRejectsCountsASuspendedCall() throws Exception {
    Async.run(() -> vendor.rejecting(() -> {
      Task<Void> second = createTask(() -> vendor.rejecting(calls::incrementAndGet));

      assertThatThrownBy(second::await).isInstanceOf(InvocationRejectedException.class);
    }));
  }
}
