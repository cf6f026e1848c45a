package dev.loopbridge.spring.autoconfigure;

import dev.loopbridge.spring.internal.cancellation.CancellationConfiguration;
import dev.loopbridge.spring.internal.checks.ChecksConfiguration;
import dev.loopbridge.spring.internal.operations.OperationsConfiguration;
import dev.loopbridge.spring.internal.resilience.Resilience4jConfiguration;
import dev.loopbridge.spring.internal.scheduling.SchedulingConfiguration;
import dev.loopbridge.spring.internal.security.SecurityConfiguration;
import dev.loopbridge.spring.internal.transaction.TransactionConfiguration;
import dev.loopbridge.spring.internal.web.WebConfiguration;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.AutoConfigureOrder;
import org.springframework.context.annotation.Import;
import org.springframework.core.Ordered;

/** Turns on each part of the starter whose library the application has. */
@AutoConfiguration
// Last, so that the guards go around other starters' advice, and so that resilience4j asks its own
// extensions about a return type first.
@AutoConfigureOrder(Ordered.LOWEST_PRECEDENCE)
@Import({
  ChecksConfiguration.class,
  CancellationConfiguration.class,
  WebConfiguration.class,
  SchedulingConfiguration.class,
  TransactionConfiguration.class,
  SecurityConfiguration.class,
  Resilience4jConfiguration.class,
  OperationsConfiguration.class
})
public final class LoopbridgeAutoConfiguration {
  LoopbridgeAutoConfiguration() {}
}
