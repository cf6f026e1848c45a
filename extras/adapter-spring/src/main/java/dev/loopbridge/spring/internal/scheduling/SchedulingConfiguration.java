package dev.loopbridge.spring.internal.scheduling;

import dev.loopbridge.spring.internal.RunningBodies;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** {@code @Suspending} on {@code @Scheduled} methods. */
@Configuration(proxyBeanMethods = false)
public final class SchedulingConfiguration {
  @Bean
  static SuspendingJobs loopbridgeSuspendingJobs() {
    return new SuspendingJobs();
  }

  @Bean
  RunningBodies loopbridgeRunningJobs(SuspendingJobs jobs) {
    return jobs.bodies();
  }
}
