package dev.loopbridge.spring.internal.transaction;

import org.aopalliance.intercept.MethodInvocation;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.interceptor.MethodRollbackEvent;
import org.springframework.util.ClassUtils;

/** Publishes the event that Spring 7 has for a failure which rolls a method's transaction back. */
final class RollbackEvents {
  private static final Log log = LogFactory.getLog(RollbackEvents.class);
  private static final boolean EXIST = ClassUtils.isPresent(
      "org.springframework.transaction.interceptor.MethodRollbackEvent",
      RollbackEvents.class.getClassLoader());

  private final ApplicationEventPublisher publisher;

  RollbackEvents(ApplicationEventPublisher publisher) {
    this.publisher = publisher;
  }

  void publish(MethodInvocation call, Throwable failure, TransactionExecution transaction) {
    if (EXIST) {
      // As an Object, or the JVM would load the event's class to verify this one on Spring 6.
      Object event = new MethodRollbackEvent(call, failure, transaction);
      try {
        publisher.publishEvent(event);
      } catch (Throwable e) { // The rollback must follow, whatever a listener does.
        log.warn("Could not publish " + event, e);
      }
    }
  }
}
