package dev.loopbridge.spring.internal.web;

import dev.loopbridge.Output;
import org.springframework.core.MethodParameter;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.web.reactive.BindingContext;
import org.springframework.web.reactive.result.method.HandlerMethodArgumentResolver;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** A parameter that WebFlux leaves null, for {@link HandlerCall} to supply. */
final class WithheldParameter extends MethodParameter {
  WithheldParameter(MethodParameter declared) {
    super(declared);
  }

  static boolean isNeededFor(Class<?> type) {
    return type == Output.class || canRespond(type);
  }

  /** Returns whether a handler can write its own response through a parameter of this type. */
  static boolean canRespond(Class<?> type) {
    return ServerWebExchange.class.isAssignableFrom(type)
        || ServerHttpResponse.class.isAssignableFrom(type);
  }

  @Override
  public Class<?> getParameterType() {
    return WithheldParameter.class; // No resolver of WebFlux's knows this type.
  }

  static final class Resolver implements HandlerMethodArgumentResolver {
    @Override
    public boolean supportsParameter(MethodParameter parameter) {
      return parameter instanceof WithheldParameter;
    }

    @Override
    public Mono<Object> resolveArgument(
        MethodParameter parameter, BindingContext binding, ServerWebExchange exchange) {
      return Mono.empty();
    }
  }
}
