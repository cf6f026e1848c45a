package dev.loopbridge.spring;

import static dev.loopbridge.reactor.ReactorBridge.awaitSingle;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.r2dbc.connection.ConnectionHolder;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.util.ClassUtils;
import reactor.core.publisher.Mono;

/** The starter's optional dependencies really are optional. */
class BareApplicationTest {
  @EnableAutoConfiguration
  @EnableScheduling
  public static class Application implements Callable<String> {
    private static final CompletableFuture<String> RESULT = new CompletableFuture<>();

    @Suspending
    @Scheduled(initialDelay = 0)
    void work() throws Exception {
      RESULT.complete(result());
    }

    String result() throws Exception {
      return awaitSingle(Mono.just("awaited"));
    }

    @Override
    public String call() throws Exception {
      try (var application =
          new SpringApplicationBuilder(getClass()).registerShutdownHook(false).run()) {
        return RESULT.get(20, TimeUnit.SECONDS);
      }
    }
  }

  /** Runs a plain transactional method, with neither spring-web nor R2DBC. */
  @EnableTransactionManagement
  @Import(Service.class)
  public static class TransactionalApplication extends Application {
    @Autowired
    Service service;

    @Bean
    static ManagerChoiceTest.Manager manager() {
      return new ManagerChoiceTest.Manager("bare", new Trace());
    }

    @Override
    String result() throws Exception {
      return service.result();
    }
  }

  static class Service {
    @Transactional
    String result() throws Exception {
      return awaitSingle(Mono.just("awaited"));
    }
  }

  private static final String REQUIRED = "(test-)?classes|(adapter-.*|jspecify|reactive-streams"
      + "|reactor-core|commons-logging|micrometer-(observation|commons)|spring-boot(-autoconfigure)?"
      + "|spring-(core|jcl|beans|context|aop|expression)%s)-\\d.*";

  @ParameterizedTest
  @ValueSource(strings = {"", "|spring-tx"})
  void startsWithNothingButBoot(String further) throws Exception {
    List<URL> jars = new ArrayList<>();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      Path path = Path.of(entry);
      if (path.getFileName().toString().matches(REQUIRED.formatted(further))) {
        jars.add(path.toUri().toURL());
      }
    }
    Thread thread = Thread.currentThread();
    ClassLoader usual = thread.getContextClassLoader();
    try (var bare =
        new URLClassLoader(jars.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
      thread.setContextClassLoader(bare);
      Class<?> type = further.isEmpty() ? Application.class : TransactionalApplication.class;
      Object application = bare.loadClass(type.getName()).getConstructor().newInstance();

      assertThat(((Callable<?>) application).call()).isEqualTo("awaited");
      assertThat(ClassUtils.isPresent(ConnectionHolder.class.getName(), bare)).isFalse();
    } finally {
      thread.setContextClassLoader(usual);
    }
  }
}
