package dev.loopbridge.spring.internal.cancellation;

import dev.loopbridge.CancelledError;
import dev.loopbridge.spring.internal.Kernel;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.context.event.SimpleApplicationEventMulticaster;
import org.springframework.util.ErrorHandler;

/** Keeps a listener's cancel from the error handler of the application's own event multicaster. */
final class MulticasterPostProcessor implements BeanPostProcessor {
  @Override
  public Object postProcessAfterInitialization(Object bean, String name) {
    if (bean instanceof SimpleApplicationEventMulticaster multicaster
        && new DirectFieldAccessor(bean)
                .getPropertyValue("errorHandler") // It has no public getter.
            instanceof ErrorHandler handler) {
      multicaster.setErrorHandler(failure -> {
        if (failure instanceof CancelledError cancel && Kernel.inCoroutine()) {
          throw cancel;
        }
        handler.handleError(failure);
      });
    }
    return bean;
  }
}
