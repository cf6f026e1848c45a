package dev.loopbridge.spring.internal.web;

import dev.loopbridge.Output;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.service.GenericResponseService;
import org.springdoc.core.utils.SpringDocUtils;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.core.MethodParameter;
import org.springframework.web.method.HandlerMethod;

/**
 * Has springdoc describe a handler that takes an {@code Output<T>} as one that returns {@code
 * Flux<T>}. springdoc has no hook for a return type, so the service that describes responses is
 * given a handler with that type.
 */
final class OpenApiPostProcessor implements BeanPostProcessor {
  static {
    SpringDocUtils.getConfig().addRequestWrapperToIgnore(Output.class);
  }

  @Override
  public Object postProcessAfterInitialization(Object bean, String name) {
    if (!(bean instanceof GenericResponseService)) {
      return bean;
    }
    ProxyFactory factory = new ProxyFactory(bean);
    factory.setProxyTargetClass(true);
    factory.addAdvice((MethodInterceptor) OpenApiPostProcessor::withFluxHandlers);
    return factory.getProxy();
  }

  private static @Nullable Object withFluxHandlers(MethodInvocation call) throws Throwable {
    @Nullable Object[] arguments = call.getArguments();
    for (int i = 0; i < arguments.length; i++) {
      if (arguments[i] instanceof HandlerMethod handler) {
        arguments[i] = asFluxHandler(handler);
      }
    }
    return call.proceed();
  }

  private static HandlerMethod asFluxHandler(HandlerMethod handler) {
    MethodParameter flux = FluxReturnType.of(handler);
    if (flux == null) {
      return handler;
    }
    return new HandlerMethod(handler) {
      @Override
      public MethodParameter getReturnType() {
        return flux;
      }
    };
  }
}
