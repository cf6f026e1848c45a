package dev.loopbridge.spring.internal.web;

import dev.loopbridge.spring.internal.RunningBodies;
import org.springdoc.core.service.GenericResponseService;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.http.HttpStatus;
import org.springframework.util.function.SingletonSupplier;
import org.springframework.web.reactive.DispatcherHandler;
import org.springframework.web.reactive.config.WebFluxConfigurer;
import org.springframework.web.reactive.result.method.annotation.ArgumentResolverConfigurer;
import org.springframework.web.reactive.result.method.annotation.RequestMappingHandlerAdapter;
import org.springframework.web.server.ResponseStatusException;

/** {@code @Suspending} handlers. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnClass(DispatcherHandler.class)
@ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.REACTIVE)
public final class WebConfiguration implements WebFluxConfigurer {
  // Between the phases of Boot's graceful shutdown (-1024) and of stopping its server (-2048).
  private static final int SHUTDOWN_PHASE = SmartLifecycle.DEFAULT_PHASE - 1536;

  @Override
  public void configureArgumentResolvers(ArgumentResolverConfigurer resolvers) {
    resolvers.addCustomResolver(new WithheldParameter.Resolver());
  }

  @Bean
  RunningBodies loopbridgeRunningHandlers() {
    return new RunningBodies(
        SHUTDOWN_PHASE,
        () -> new ResponseStatusException(
            HttpStatus.SERVICE_UNAVAILABLE, "The server is shutting down"));
  }

  @Bean
  SuspendingHandlerAdapter loopbridgeHandlerAdapter(
      @Qualifier("requestMappingHandlerAdapter") ObjectProvider<RequestMappingHandlerAdapter> stock,
      @Qualifier("loopbridgeRunningHandlers") RunningBodies bodies) {
    return new SuspendingHandlerAdapter(SingletonSupplier.of(stock::getObject)::obtain, bodies);
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(GenericResponseService.class)
  static class OpenApi {
    private OpenApi() {}

    @Bean
    static OpenApiPostProcessor loopbridgeOpenApiPostProcessor() {
      return new OpenApiPostProcessor();
    }
  }
}
