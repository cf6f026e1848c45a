package dev.loopbridge.spring;

import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.sleep;
import static dev.loopbridge.reactor.ReactorBridge.mono;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loopbridge.Output;
import io.r2dbc.pool.ConnectionPool;
import java.net.Socket;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.Disposable;
import reactor.core.publisher.Mono;

class OperationsTest extends WebFixture {
  @Configuration(proxyBeanMethods = false)
  @EnableAutoConfiguration
  @Import({Trace.class, Notes.class, Transactions.class})
  static class Application {}

  @RestController
  static class Slow implements DisposableBean {
    @Autowired
    Trace trace;

    @Autowired
    Notes notes;

    private final CountDownLatch disconnected = new CountDownLatch(1);
    private Disposable background = () -> {};

    @GetMapping("/suspending")
    @Suspending
    void suspending() {
      createTask("slow-task", this::hangThenWrite);
    }

    @GetMapping("/stream")
    @Suspending
    void stream(Output<String> out) throws Exception {
      hangThenWrite();
    }

    @GetMapping("/mono")
    Mono<Void> builder() {
      return mono(this::hangThenWrite).doOnCancel(disconnected::countDown);
    }

    void startBackgroundWork() {
      background = builder().subscribe();
    }

    @Override
    public void destroy() {
      background.dispose();
    }

    private void hangThenWrite() throws Exception {
      try {
        trace.hang();
      } finally {
        sleep(
            Duration.ofMillis(200)); // A clean-up that takes longer than the rest of the shutdown.
        notes.write("clean-up");
        trace.add("wrote");
      }
    }
  }

  static class Job {
    @Autowired
    Transactions tx;

    @Autowired
    Trace trace;

    @Suspending
    @Scheduled(initialDelay = 0)
    @Transactional
    void work() throws Exception {
      tx.mandatory(() -> trace.add("in a transaction"));
    }
  }

  @EnableScheduling
  static class Scheduling {}

  @Test
  void taskDumpIsNotExposedByDefault() {
    assertThat(client.get("/actuator/health")).startsWith("200");
    assertThat(client.get("/actuator/taskdump")).startsWith("404");
  }

  @Test
  void taskDumpAndGaugeShowARunningHandler() throws Exception {
    try (var application = start("management.endpoints.web.exposure.include=taskdump,metrics")) {
      Client operator = Client.of(application);
      String gauge = "/actuator/metrics/loopbridge.tasks.live";
      assertThat(operator.get(gauge)).contains("\"value\":0.0");

      try (Socket socket = operator.dial("/suspending")) {
        application.getBean(Trace.class).waitFor("hanging");

        assertThat(operator.get("/actuator/taskdump")).contains("slow-task", "hangThenWrite");
        assertThat(operator.get(gauge)).containsPattern("\"value\":[1-9]");
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"graceful, /suspending", "immediate, /stream"})
  void handlerThatOutlastsTheShutdownCleansUpBeforeThePoolCloses(String mode, String path)
      throws Exception {
    Trace events;
    CompletableFuture<String> response;
    try (var application =
        start("server.shutdown=" + mode, "spring.lifecycle.timeout-per-shutdown-phase=50ms")) {
      events = application.getBean(Trace.class);
      response = Client.of(application).startGet(path);
      events.waitFor("hanging");
    }

    assertThat(events.all()).containsExactly("hanging", "wrote");
    assertThat(response.get()).startsWith("503");
  }

  @Test
  void monoWhoseClientHasJustLeftCleansUpBeforeThePoolCloses() throws Exception {
    Trace events;
    try (var application = start()) {
      events = application.getBean(Trace.class);
      try (Socket socket = Client.of(application).dial("/mono")) {
        events.waitFor("hanging");
      }
      // Once its graceful shutdown has begun, reactor-netty cancels no handler at a disconnect.
      application.getBean(Slow.class).disconnected.await();
    }

    assertThat(events.all()).containsExactly("hanging", "wrote");
  }

  @Test
  void bodyThatABeanCancelsWhenDestroyedCleansUpBeforeThePoolCloses() throws Exception {
    Trace events;
    try (var application = start("spring.main.web-application-type=none")) {
      events = application.getBean(Trace.class);
      application.getBean(Slow.class).startBackgroundWork();
      events.waitFor("hanging");
    }

    assertThat(events.all()).containsExactly("hanging", "wrote");
  }

  @Test
  void scheduledMethodCanBeTransactional() throws Exception {
    try (var application = new SpringApplicationBuilder(
            Application.class, Scheduling.class, Job.class)
        .web(WebApplicationType.NONE)
        .run()) {
      application.getBean(Trace.class).waitFor("in a transaction");

      TransactionFixture.waitUntilAllConnectionsAreBack(application.getBean(ConnectionPool.class));
    }
  }

  private static ConfigurableApplicationContext start(String... properties) {
    return new SpringApplicationBuilder(Application.class, Slow.class)
        .properties(properties)
        .run();
  }
}
