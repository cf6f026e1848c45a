package dev.loopbridge.example.web;

import static dev.loopbridge.example.Caller.TRACE_HEADER;
import static dev.loopbridge.example.Caller.TRACE_ID;
import static java.util.Objects.requireNonNullElse;

import io.micrometer.context.ContextRegistry;
import org.slf4j.MDC;
import org.springframework.stereotype.Component;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilter;
import org.springframework.web.server.WebFilterChain;
import reactor.core.publisher.Mono;

/** Puts each request's trace id in the Context, and ties that entry to the MDC. */
@Component
class TraceFilter implements WebFilter {
  static {
    ContextRegistry.getInstance()
        .registerThreadLocalAccessor(
            TRACE_ID,
            () -> MDC.get(TRACE_ID),
            id -> MDC.put(TRACE_ID, id),
            () -> MDC.remove(TRACE_ID));
  }

  @Override
  public Mono<Void> filter(ServerWebExchange exchange, WebFilterChain chain) {
    String given = exchange.getRequest().getHeaders().getFirst(TRACE_HEADER);
    String traceId = requireNonNullElse(given, exchange.getRequest().getId());
    return chain.filter(exchange).contextWrite(context -> context.put(TRACE_ID, traceId));
  }
}
