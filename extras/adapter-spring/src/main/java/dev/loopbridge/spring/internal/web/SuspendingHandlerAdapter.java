package dev.loopbridge.spring.internal.web;

import dev.loopbridge.spring.internal.Methods;
import dev.loopbridge.spring.internal.RunningBodies;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.core.MethodClassKey;
import org.springframework.core.Ordered;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.reactive.HandlerAdapter;
import org.springframework.web.reactive.HandlerResult;
import org.springframework.web.reactive.result.method.annotation.RequestMappingHandlerAdapter;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/**
 * Handles a request for a {@code @Suspending} method in two steps. First WebFlux's own adapter
 * prepares the model, binds and validates the arguments, and calls a {@link StandIn} that only
 * records them. Then the real method runs in a coroutine, and its outcome replaces the stand-in's.
 */
final class SuspendingHandlerAdapter implements HandlerAdapter, Ordered {
  private final Supplier<RequestMappingHandlerAdapter> stock;
  private final RunningBodies bodies;
  private final Map<MethodClassKey, Optional<SuspendingHandler>> handlers =
      new ConcurrentHashMap<>();

  SuspendingHandlerAdapter(Supplier<RequestMappingHandlerAdapter> stock, RunningBodies bodies) {
    this.stock = stock;
    this.bodies = bodies;
  }

  @Override
  public int getOrder() {
    return Ordered.LOWEST_PRECEDENCE - 1; // Just before the stock adapter.
  }

  @Override
  public boolean supports(Object handler) {
    return handler instanceof HandlerMethod mapped && find(mapped).isPresent();
  }

  @Override
  public Mono<HandlerResult> handle(ServerWebExchange exchange, Object mapping) {
    HandlerMethod mapped = (HandlerMethod) mapping;
    SuspendingHandler handler = find(mapped).orElseThrow();
    return Mono.defer(() -> {
      StandIn standIn = handler.borrowStandIn();
      return stock.get().handle(exchange, handler.redirectTo(mapped, standIn)).flatMap(result -> {
        @Nullable Object[] arguments = standIn.takeArguments();
        handler.giveBack(standIn);
        return arguments == null
            ? Mono.just(result) // Binding failed, and this is an exception handler's answer.
            : new HandlerCall(handler, mapped, exchange, arguments, result).runIn(bodies);
      });
    });
  }

  private Optional<SuspendingHandler> find(HandlerMethod mapped) {
    return handlers.computeIfAbsent(
        new MethodClassKey(mapped.getMethod(), mapped.getBeanType()),
        key -> Methods.isSuspending(mapped.getMethod(), mapped.getBeanType())
            ? Optional.of(new SuspendingHandler(mapped))
            : Optional.empty());
  }
}
