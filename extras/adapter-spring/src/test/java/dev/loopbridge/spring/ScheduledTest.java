package dev.loopbridge.spring;

import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.spring.HandlerTest.later;
import static org.assertj.core.api.Assertions.assertThat;
import static org.springframework.core.NestedExceptionUtils.getMostSpecificCause;

import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.annotation.Bean;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;

class ScheduledTest {
  @EnableScheduling
  static class Scheduling {
    @Bean
    ThreadPoolTaskScheduler taskScheduler(Trace trace) {
      var scheduler = new ThreadPoolTaskScheduler();
      scheduler.setPoolSize(2);
      scheduler.setErrorHandler(
          failure -> trace.add("handled " + getMostSpecificCause(failure).getMessage()));
      return scheduler;
    }
  }

  @Suspending
  static class Counting {
    private final AtomicInteger runs = new AtomicInteger();

    @Autowired
    Trace trace;

    @Scheduled(fixedRate = 1)
    void count() {
      int run = runs.incrementAndGet();
      trace.add("start " + run);
      createTask(() -> {
        trace.add(later("end " + run));
        HandlerTest.failIf(run == 1);
      });
    }
  }

  static class Endless {
    @Autowired
    Trace trace;

    @Suspending
    @Scheduled(initialDelay = 0)
    void work() throws Exception {
      try {
        trace.hang();
      } finally {
        trace.add(later("cleaned up"));
      }
    }
  }

  @Test
  void eachRunWaitsForItsTasksAndAFailureGoesToTheErrorHandler() throws Exception {
    try (var beans = Beans.start(Scheduling.class, Counting.class)) {
      Trace trace = beans.getBean(Trace.class);
      trace.waitFor("end 2");

      assertThat(trace.all()).startsWith("start 1", "end 1", "handled broken", "start 2", "end 2");
    }
  }

  @Test
  void shutdownCancelsARunAndWaitsForItsCleanUp() throws Exception {
    Trace trace;
    try (var beans = Beans.start(Scheduling.class, Endless.class)) {
      trace = beans.getBean(Trace.class);
      trace.waitFor("hanging");
    }

    assertThat(trace.all()).containsExactly("hanging", "cleaned up");
  }

  @Test
  void jobThatComesDueAfterTheStopDoesNotStart() throws Exception {
    try (var beans = Beans.start(Endless.class)) {
      beans.stop();

      beans.getBean(Endless.class).work();

      assertThat(beans.getBean(Trace.class).all()).isEmpty();
    }
  }
}
