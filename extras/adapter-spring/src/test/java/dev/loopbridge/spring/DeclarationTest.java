package dev.loopbridge.spring;

import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.loopbridge.Output;
import java.io.IOException;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.retry.annotation.Retryable;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestControllerAdvice;
import reactor.core.publisher.Mono;

@SuppressWarnings("UnusedMethod") // Spring finds them.
class DeclarationTest {
  @Suspending
  static class PrivateHandler {
    @GetMapping
    private void get() {}
  }

  @Suspending
  static class FinalHandler {
    @GetMapping
    final void get() {}
  }

  @Suspending
  static class StaticHandler {
    @GetMapping
    static void get() {}
  }

  @Suspending
  record RecordController() {
    @GetMapping
    void get() {}
  }

  @Suspending
  static class PrivateConstructor {
    private PrivateConstructor() {}

    @GetMapping
    void get() {}
  }

  static final class FinalJob {
    @Suspending
    @Scheduled(fixedDelay = 1)
    void get() {}
  }

  static class ReturnsAMono {
    @Suspending
    @GetMapping
    Mono<String> get() {
      return Mono.empty();
    }
  }

  static class NoEntryPoint {
    @Suspending
    @ExceptionHandler(IOException.class)
    void get() {}
  }

  static class OutputWithoutSuspending {
    @GetMapping
    void get(Output<String> out) {}
  }

  @Suspending
  static class OutputAndResult {
    @GetMapping
    String get(Output<String> out) {
      return "";
    }
  }

  @Suspending
  static class CachedStream {
    @GetMapping
    @Cacheable("items")
    void get(Output<String> out) {}
  }

  @Suspending
  static class SynchronizedCache {
    @GetMapping
    @Cacheable(cacheNames = "items", sync = true)
    String get() {
      return "";
    }
  }

  @Suspending
  static class RetriedHandler {
    @GetMapping
    @Retryable
    void get() {}
  }

  @Suspending
  @RestControllerAdvice
  static class Advice {
    @ExceptionHandler(IOException.class)
    void get() {}
  }

  @Retention(RetentionPolicy.RUNTIME)
  @Suspending
  @interface Composed {}

  @Composed
  static class ComposedService {}

  static class InheritingService extends ComposedService {}

  @Suspending
  static class NotYetMigrated {
    @GetMapping
    Mono<String> get() {
      return Mono.empty();
    }
  }

  static Stream<Arguments> faults() {
    return Stream.of(
        arguments(PrivateHandler.class, "it is private. Remove that modifier."),
        arguments(FinalHandler.class, "it is final. Remove that modifier."),
        arguments(StaticHandler.class, "it is static. Remove that modifier."),
        arguments(RecordController.class, "Make it an ordinary class."),
        arguments(PrivateConstructor.class, "has only private constructors"),
        arguments(FinalJob.class, "Make it an ordinary class."),
        arguments(ReturnsAMono.class, "returns a Mono. Return the value itself"),
        arguments(NoEntryPoint.class, "only for a request handler or a @Scheduled method"),
        arguments(OutputWithoutSuspending.class, "Annotate it with @Suspending"),
        arguments(OutputAndResult.class, "must take one Output and return void"),
        arguments(CachedStream.class, "Cache a method that returns the items"),
        arguments(SynchronizedCache.class, "Remove sync = true"),
        arguments(RetriedHandler.class, "cannot be @Retryable"));
  }

  @ParameterizedTest
  @MethodSource("faults")
  void startUpFailsWithTheMethodAndTheFix(Class<?> bean, String fix) {
    assertThatThrownBy(() -> Beans.start(bean))
        .rootCause()
        .hasMessageContainingAll(bean.getSimpleName() + ".get()", fix);
  }

  @ParameterizedTest
  @ValueSource(classes = {Advice.class, ComposedService.class, InheritingService.class})
  void suspendingClassWithNoHandlerOrScheduledMethodFailsTheStartUp(Class<?> bean) {
    assertThatThrownBy(() -> Beans.start(bean))
        .rootCause()
        .hasMessageContainingAll(bean.getSimpleName() + " is @Suspending", "only for a request");
  }

  @Test
  void suspendingClassWhoseHandlersAreAllReactiveStarts() {
    assertThatNoException().isThrownBy(() -> Beans.start(NotYetMigrated.class).close());
  }
}
