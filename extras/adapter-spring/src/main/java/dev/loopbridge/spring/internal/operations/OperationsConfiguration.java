package dev.loopbridge.spring.internal.operations;

import dev.loopbridge.spring.internal.Kernel;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.r2dbc.spi.ConnectionFactory;
import org.springframework.boot.actuate.autoconfigure.endpoint.condition.ConditionalOnAvailableEndpoint;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** The task dump endpoint, the gauge of live tasks, and the wait before a pool closes. */
@Configuration(proxyBeanMethods = false)
public final class OperationsConfiguration {
  private OperationsConfiguration() {}

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(ConditionalOnAvailableEndpoint.class)
  static class Actuator {
    @Bean
    @ConditionalOnAvailableEndpoint
    TaskDumpEndpoint loopbridgeTaskDumpEndpoint() {
      return new TaskDumpEndpoint();
    }
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(MeterBinder.class)
  static class Metrics {
    @Bean
    MeterBinder loopbridgeMetrics() {
      return registry -> Gauge.builder("loopbridge.tasks.live", Kernel::countLiveTasks)
          .description("The number of tasks that have not ended")
          .baseUnit("tasks")
          .register(registry);
    }
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(ConnectionFactory.class)
  static class R2dbc {
    private R2dbc() {}

    @Bean
    static PoolShutdown loopbridgePoolShutdown() {
      return new PoolShutdown();
    }
  }
}
