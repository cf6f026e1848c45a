package dev.loopbridge.reactor.internal.transaction;

import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/** Things that are under way, and one waiter at a time for there to be none. */
final class Pending {
  // Under this monitor.
  private final Set<Object> members = new HashSet<>();
  private Sinks.@Nullable Empty<Void> waiter;

  synchronized void add(Object member) {
    members.add(member);
  }

  /** The waiter goes on in this call, so the caller must hold no monitor. */
  void remove(Object member) {
    Sinks.Empty<Void> waiting;
    synchronized (this) {
      if (!members.remove(member) || !members.isEmpty()) {
        return;
      }
      waiting = waiter;
      waiter = null;
    }
    if (waiting != null) {
      waiting.emitEmpty(Sinks.EmitFailureHandler.FAIL_FAST);
    }
  }

  /** Completes when none is left, or else after {@code limit}, once {@code onLimit} has run. */
  synchronized Mono<Void> none(Duration limit, Runnable onLimit) {
    if (members.isEmpty()) {
      return Mono.empty();
    }
    waiter = Sinks.empty();
    return waiter.asMono().timeout(limit, Mono.fromRunnable(onLimit));
  }
}
