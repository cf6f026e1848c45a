package dev.loopbridge.reactor.internal.transaction;

import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/** A set of things that are under way. One waiter at a time can wait for it to empty. */
final class InProgress {
  // Under this monitor.
  private final Set<Object> members = new HashSet<>();
  private Sinks.@Nullable Empty<Void> waiter;

  synchronized void add(Object member) {
    members.add(member);
  }

  /** Removing the last member runs the waiter's code, so the caller must hold no monitor. */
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

  /** Completes when the set is empty, or runs {@code onLimit} and completes after {@code limit}. */
  synchronized Mono<Void> whenEmpty(Duration limit, Runnable onLimit) {
    if (members.isEmpty()) {
      return Mono.empty();
    }
    waiter = Sinks.empty();
    return waiter.asMono().timeout(limit, Mono.fromRunnable(onLimit));
  }
}
