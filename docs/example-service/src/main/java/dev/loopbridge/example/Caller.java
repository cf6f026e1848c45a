package dev.loopbridge.example;

import java.security.Principal;
import org.springframework.security.core.context.ReactiveSecurityContextHolder;
import org.springframework.security.core.context.SecurityContext;
import reactor.core.publisher.Mono;

/** Reads from Reactor's Context who is calling, and under which trace. */
public final class Caller {
  /** The trace id's key, in the Context and in the MDC. */
  public static final String TRACE_ID = "traceId";

  /** The trace id's header, in requests that arrive and in calls that leave. */
  public static final String TRACE_HEADER = "X-Trace-Id";

  private Caller() {}

  public static Mono<String> name() {
    return ReactiveSecurityContextHolder.getContext()
        .mapNotNull(SecurityContext::getAuthentication)
        .map(Principal::getName);
  }

  public static Mono<String> traceId() {
    return Mono.deferContextual(context -> Mono.just(context.get(TRACE_ID)));
  }
}
