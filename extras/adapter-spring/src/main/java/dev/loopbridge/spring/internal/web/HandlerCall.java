package dev.loopbridge.spring.internal.web;

import static java.util.Objects.requireNonNull;

import dev.loopbridge.Output;
import dev.loopbridge.spring.internal.RunningBodies;
import java.lang.reflect.InvocationTargetException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.MethodParameter;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.core.io.buffer.DataBufferUtils;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.util.ReflectionUtils;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.reactive.HandlerResult;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** The real call of a handler, once WebFlux has bound its arguments. */
final class HandlerCall {
  private final SuspendingHandler handler;
  private final HandlerMethod mapped;
  private final ServerWebExchange exchange;
  private final @Nullable Object[] bound;
  private final HandlerResult standInResult;

  HandlerCall(
      SuspendingHandler handler,
      HandlerMethod mapped,
      ServerWebExchange exchange,
      @Nullable Object[] bound,
      HandlerResult standInResult) {
    this.handler = handler;
    this.mapped = mapped;
    this.exchange = exchange;
    this.bound = bound;
    this.standInResult = standInResult;
  }

  /** Returns what is left for WebFlux to write, or nothing if the response is complete. */
  @SuppressWarnings("NullAway") // NullAway cannot see that a Coroutine may return null.
  Mono<HandlerResult> runIn(RunningBodies bodies) {
    if (handler.status() != null) {
      exchange.getResponse().setStatusCode(handler.status());
    }
    FluxReturnType flux = FluxReturnType.of(mapped);
    if (flux != null) {
      Flux<Object> items =
          bodies.fluxOf(this::invoke).doOnDiscard(DataBuffer.class, HandlerCall::release);
      return Mono.just(result(items, flux));
    }
    return bodies
        .monoOf(() -> invoke(null))
        .doOnDiscard(DataBuffer.class, HandlerCall::release)
        .map(value -> result(value, mapped.getReturnType()))
        .switchIfEmpty(
            Mono.fromSupplier(() -> hasResponded() ? null : result(null, mapped.getReturnType())))
        .onErrorResume(failure ->
            requireNonNull(standInResult.getExceptionHandler()).handleError(exchange, failure));
  }

  private @Nullable Object invoke(@Nullable Output<Object> out) throws Exception {
    @Nullable Object[] arguments = bound.clone();
    MethodParameter[] parameters = mapped.getMethodParameters();
    for (int i = 0; i < parameters.length; i++) {
      Class<?> type = parameters[i].getParameterType();
      if (type == Output.class) {
        arguments[i] = out;
      } else if (ServerWebExchange.class.isAssignableFrom(type)) {
        arguments[i] = exchange;
      } else if (ServerHttpResponse.class.isAssignableFrom(type)) {
        arguments[i] = exchange.getResponse();
      } else {
        arguments[i] = PartEventCopies.inPlaceOf(arguments[i], parameters[i]);
      }
    }
    try {
      return handler.method().invoke(mapped.getBean(), arguments);
    } catch (InvocationTargetException e) {
      ReflectionUtils.rethrowException(e.getTargetException());
      throw e;
    }
  }

  /**
   * The discard hook of every handler. WebFlux installs its own only around a returned publisher. This
   * is not {@code DataBufferUtils::release}, which would link to a class that Spring 6 does not have.
   */
  private static void release(DataBuffer buffer) {
    DataBufferUtils.release(buffer);
  }

  /** Returns whether a null result completes the response, as WebFlux decides it, or asks for a view. */
  private boolean hasResponded() {
    return handler.status() != null
        || exchange.isNotModified()
        || Stream.of(mapped.getMethodParameters())
            .map(MethodParameter::getParameterType)
            .anyMatch(WithheldParameter::canRespond);
  }

  private HandlerResult result(@Nullable Object value, MethodParameter type) {
    return new HandlerResult(mapped, value, type, standInResult.getBindingContext())
        .setExceptionHandler(requireNonNull(standInResult.getExceptionHandler()));
  }
}
