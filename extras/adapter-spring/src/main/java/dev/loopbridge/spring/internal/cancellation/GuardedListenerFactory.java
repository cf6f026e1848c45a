package dev.loopbridge.spring.internal.cancellation;

import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationListener;
import org.springframework.context.event.ApplicationListenerMethodAdapter;
import org.springframework.context.event.DefaultEventListenerFactory;

/** Makes {@code publishEvent} throw the cancel of an {@code @EventListener} method that awaits. */
final class GuardedListenerFactory extends DefaultEventListenerFactory {
  GuardedListenerFactory() {
    setOrder(getOrder() - 1); // Just before Spring's own.
  }

  @Override
  public ApplicationListener<?> createApplicationListener(
      String beanName, Class<?> type, Method method) {
    return new ApplicationListenerMethodAdapter(beanName, type, method) {
      @Override
      protected @Nullable Object doInvoke(@Nullable Object... arguments) {
        return CancelGuard.guardListener(() -> super.doInvoke(arguments));
      }
    };
  }
}
