package dev.loopbridge.spring;

import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.sleep;
import static dev.loopbridge.Async.uncancellable;
import static dev.loopbridge.Async.withTimeout;
import static dev.loopbridge.reactor.ReactorBridge.await;
import static dev.loopbridge.reactor.ReactorBridge.mono;
import static dev.loopbridge.reactor.ReactorBridge.runWithin;
import static java.time.Duration.ZERO;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loopbridge.Async;
import dev.loopbridge.CancelledError;
import dev.loopbridge.Coroutine;
import dev.loopbridge.EventLoop;
import dev.loopbridge.Task;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeoutException;
import org.aspectj.lang.ProceedingJoinPoint;
import org.aspectj.lang.annotation.Around;
import org.aspectj.lang.annotation.Aspect;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.EnableAspectJAutoProxy;
import org.springframework.context.annotation.Import;
import org.springframework.context.event.EventListener;
import org.springframework.context.event.SimpleApplicationEventMulticaster;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.transaction.event.TransactionalEventListener;
import reactor.core.Disposable;
import reactor.core.publisher.Mono;

/** A cancel that is thrown inside a proxied call or a listener comes out of it. */
class CancelSurvivalTest {
  interface Rates {
    String lenient(Coroutine<String> block) throws Exception;

    String wrapping(Coroutine<String> block) throws Exception;

    String replacing(Coroutine<String> block) throws Exception;

    String limited(Coroutine<String> block) throws Exception;

    String unadvised(Coroutine<String> block) throws Exception;
  }

  /** Implements no interface, and so gets a class proxy. */
  static class Service {
    public String lenient(Coroutine<String> block) throws Exception {
      return block.await();
    }

    public String wrapping(Coroutine<String> block) throws Exception {
      return block.await();
    }

    public String replacing(Coroutine<String> block) throws Exception {
      return block.await();
    }

    public String limited(Coroutine<String> block) throws Exception {
      return block.await();
    }

    public String unadvised(Coroutine<String> block) throws Exception {
      return block.await();
    }
  }

  static class BehindAnInterface extends Service implements Rates {}

  static class InACycle extends Service {
    @Autowired
    InACycle self;
  }

  @Aspect
  @Order(Ordered.HIGHEST_PRECEDENCE)
  static class Advice {
    @Around("execution(* lenient(..))")
    Object lenient(ProceedingJoinPoint call) {
      try {
        return call.proceed();
      } catch (Throwable e) {
        return "fallback";
      }
    }

    @Around("execution(* wrapping(..))")
    Object wrapping(ProceedingJoinPoint call) {
      try {
        return call.proceed();
      } catch (Throwable e) {
        throw new IllegalStateException("wrapped", e);
      }
    }

    @Around("execution(* replacing(..))")
    Object replacing(ProceedingJoinPoint call) {
      try {
        return call.proceed();
      } catch (Throwable e) {
        throw new IllegalStateException("replaced");
      }
    }

    @Around("execution(* limited(..))")
    Object limited(ProceedingJoinPoint call) throws Exception {
      return Async.withTimeoutOrEmpty(ZERO, () -> wrappingExceptions(call)).orElse("too slow");
    }

    private static Object wrappingExceptions(ProceedingJoinPoint call) {
      try {
        return call.proceed();
      } catch (Error e) {
        throw e;
      } catch (Throwable e) {
        throw new IllegalStateException(e);
      }
    }
  }

  record Plain(Coroutine<String> block) {}

  record WithoutTransaction(Coroutine<String> block) {}

  static class Listeners {
    @EventListener
    void on(Plain event) throws Exception {
      event.block().await();
    }

    @TransactionalEventListener(fallbackExecution = true)
    void on(WithoutTransaction event) throws Exception {
      event.block().await();
    }
  }

  @EnableAspectJAutoProxy
  @Import({Advice.class, Listeners.class})
  static class Application {
    @Bean
    Service classProxy() {
      return new Service();
    }

    @Bean
    Rates interfaceProxy() {
      return new BehindAnInterface();
    }

    @Bean
    InACycle earlyProxy() {
      return new InACycle();
    }
  }

  static class LenientMulticaster {
    @Bean
    SimpleApplicationEventMulticaster applicationEventMulticaster(Trace trace) {
      var multicaster = new SimpleApplicationEventMulticaster();
      multicaster.setErrorHandler(failure -> trace.add("handled"));
      return multicaster;
    }
  }

  @EnableScheduling
  @EnableAspectJAutoProxy
  static class Job {
    @Autowired
    Trace trace;

    @Suspending
    @Scheduled(initialDelay = 0)
    void wrapping() throws Exception {
      trace.hang();
    }
  }

  private static final ConfigurableApplicationContext BEANS = Beans.start(Application.class);

  private final Service service = BEANS.getBean("classProxy", Service.class);
  private final Trace trace = BEANS.getBean(Trace.class);
  private final List<Object> discarded = new ArrayList<>();
  private final List<Throwable> reported = new ArrayList<>();

  @AfterAll
  static void stop() {
    BEANS.close();
  }

  @BeforeEach
  void clearTrace() {
    trace.clear();
  }

  @ParameterizedTest
  @ValueSource(strings = {"classProxy", "interfaceProxy", "earlyProxy"})
  void timeoutReplacesTheValueOfAdviceThatCaughtIt(String name) throws Exception {
    Object bean = BEANS.getBean(name);

    assertTimesOut(() -> {
      if (bean instanceof Rates rates) {
        rates.lenient(this::hang);
      } else {
        ((Service) bean).lenient(this::hang);
      }
    });

    assertThat(AopUtils.isJdkDynamicProxy(bean)).isEqualTo(name.equals("interfaceProxy"));
    assertThat(discarded).containsExactly("fallback");
    assertThat(reported).isEmpty();
  }

  @Test
  void wrappedCancelIsThrownAndNothingIsReported() throws Exception {
    assertTimesOut(() -> service.wrapping(this::hang));

    assertThat(reported).isEmpty();
  }

  @Test
  void failureThatTookTheCancelsPlaceIsReported() throws Exception {
    assertTimesOut(() -> service.replacing(this::hang));

    assertThat(reported).extracting(Throwable::getMessage).containsExactly("replaced");
  }

  @Test
  void cancelThatTheMethodItselfCaughtIsThrown() throws Exception {
    assertTimesOut(() -> service.unadvised(this::swallowCancel));

    assertThat(discarded).containsExactly("swallowed");
  }

  @Test
  void subscribersCancelStopsTheCallerAsItStopsAChain() throws Exception {
    Disposable request = mono(() -> {
          try {
            service.lenient(this::hang);
            trace.add("transfer");
          } finally {
            trace.add("ended");
          }
        })
        .subscribe();
    trace.waitFor("hanging");
    request.dispose();
    trace.waitFor("ended");

    mono(this::hang)
        .onErrorReturn("fallback")
        .subscribe(rate -> trace.add("transfer"))
        .dispose();

    assertThat(trace.all()).doesNotContain("transfer");
  }

  @Test
  void adviceStillHandlesFailuresAndTimeoutsInsideTheCall() throws Exception {
    run(() -> {
      trace.add(service.lenient(() -> await(Mono.error(new IOException()))));
      trace.add(service.lenient(() -> withTimeout(ZERO, () -> await(Mono.never()))));
      trace.add(service.limited(() -> await(Mono.never())));
    });

    assertThat(trace.all()).containsExactly("fallback", "fallback", "too slow");
  }

  @Test
  void cleanUpAfterACancelCanCallAProxy() throws Exception {
    assertTimesOut(() -> {
      try {
        hang();
      } finally {
        trace.add(service.lenient(() -> HandlerTest.later("cleaned up")));
      }
    });

    assertThat(trace.all()).containsExactly("hanging", "cleaned up");
  }

  @Test
  void cancelThatIsHeldBackDuringTheCallComesAtTheNextAwait() throws Exception {
    assertTimesOut(() -> {
      trace.add(service.lenient(() -> uncancellable(() -> {
        sleep(Duration.ofMillis(1));
        return "finished";
      })));
      await(Mono.never());
    });

    assertThat(trace.all()).containsExactly("finished");
  }

  @Test
  void publishEventThrowsTheCancelOfAListener() throws Exception {
    assertTimesOut(() -> BEANS.publishEvent(new Plain(this::hang)));
    assertTimesOut(() -> BEANS.publishEvent(new Plain(this::swallowCancel)));
    assertTimesOut(() -> BEANS.publishEvent(new WithoutTransaction(this::hang)));

    assertThat(AopUtils.isAopProxy(BEANS.getBean(Listeners.class))).isFalse();
    assertThat(reported).isEmpty();
  }

  @Test
  void publishEventThrowsTheCancelOfAFutureThatAListenerAwaits() throws Exception {
    run(() -> {
      Task<String> cancelled = createTask(this::hang);
      cancelled.cancel();

      assertThatThrownBy(() -> BEANS.publishEvent(new Plain(cancelled::await)))
          .isInstanceOf(CancelledError.class);
    });
  }

  @Test
  void multicastersErrorHandlerGetsFailuresAndNoCancel() throws Exception {
    try (var beans = Beans.start(LenientMulticaster.class, Listeners.class)) {
      assertTimesOut(() -> beans.publishEvent(new Plain(this::hang)));
      run(() -> beans.publishEvent(new Plain(() -> await(Mono.error(new IOException())))));

      assertThat(beans.getBean(Trace.class).all()).containsExactly("handled");
    }
  }

  @Test
  @ExtendWith(OutputCaptureExtension.class)
  void shutdownOfAJobWhoseAdviceWrapsTheCancelLogsNoFailure(CapturedOutput log) throws Exception {
    try (var beans = Beans.start(Job.class, Advice.class)) {
      beans.getBean(Trace.class).waitFor("hanging");
    }

    assertThat(log).doesNotContain("wrapped");
  }

  private String hang() throws Exception {
    trace.hang();
    return "unreachable";
  }

  private String swallowCancel() throws Exception {
    try {
      return hang();
    } catch (CancelledError e) {
      return "swallowed";
    }
  }

  /** Times {@code call} out at its first suspension. The line after it must not run. */
  private void assertTimesOut(Coroutine.OfVoid call) throws Exception {
    run(() -> assertThatThrownBy(() -> withTimeout(ZERO, () -> {
          call.await();
          throw new AssertionError("The caller went on");
        }))
        .isInstanceOf(TimeoutException.class));
  }

  private void run(Coroutine.OfVoid body) throws Exception {
    Async.run(() -> {
      EventLoop.current().setExceptionHandler(reported::add);
      runWithin(work -> work.doOnDiscard(String.class, discarded::add), body);
    });
  }
}
