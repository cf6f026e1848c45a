package dev.loopbridge.spring.internal;

import static dev.loopbridge.Async.scope;
import static dev.loopbridge.reactor.ReactorBridge.flux;
import static dev.loopbridge.reactor.ReactorBridge.mono;

import dev.loopbridge.Coroutine;
import dev.loopbridge.Producer;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.context.SmartLifecycle;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.MonoSink;

/**
 * Builds publishers whose bodies end with the application. In its phase of the shutdown, this
 * cancels the bodies, fails their subscribers, and waits for their clean-up.
 */
public final class RunningBodies implements SmartLifecycle {
  private final int phase;
  private final Supplier<? extends Exception> shutdownError;

  // Any thread writes. A cancel removes the subscription at once, but its body is counted until its
  // clean-up ends.
  private final Set<MonoSink<Void>> subscriptions = ConcurrentHashMap.newKeySet();
  private final AtomicInteger bodies = new AtomicInteger();
  // Written by the thread that starts or stops the application.
  private volatile boolean stopped;

  public RunningBodies(int phase, Supplier<? extends Exception> shutdownError) {
    this.phase = phase;
    this.shutdownError = shutdownError;
  }

  public <T> Mono<T> monoOf(Coroutine<@Nullable T> body) {
    return mono(() -> counted(body)).takeUntilOther(shutdown()).switchIfEmpty(failIfStopped());
  }

  public <T> Flux<T> fluxOf(Producer<T> producer) {
    Flux<T> items = flux(out -> {
      Coroutine.OfVoid body = () -> producer.produce(out);
      counted(body.asCoroutine());
    });
    return items.takeUntilOther(shutdown()).concatWith(failIfStopped());
  }

  private <T extends @Nullable Object> T counted(Coroutine<T> body) throws Exception {
    bodies.incrementAndGet();
    try {
      if (stopped) {
        throw shutdownError.get();
      }
      return scope(body); // The scope keeps the body counted until its tasks have ended.
    } finally {
      bodies.decrementAndGet();
    }
  }

  /** Completes at the shutdown. If it failed instead, {@code takeUntilOther} would not cancel the body. */
  private Mono<Void> shutdown() {
    return Mono.create(subscription -> {
      subscriptions.add(subscription);
      subscription.onDispose(() -> subscriptions.remove(subscription));
      if (stopped) {
        subscription.success();
      }
    });
  }

  private <T> Mono<T> failIfStopped() {
    return Mono.defer(() -> stopped ? Mono.error(shutdownError) : Mono.empty());
  }

  @Override
  public void start() {
    stopped = false;
  }

  @Override
  public void stop() {
    stopped = true;
    subscriptions.forEach(MonoSink::success);
    CleanUpWait.until(() -> bodies.get() == 0, "The shutdown goes on");
  }

  @Override
  public boolean isRunning() {
    return !stopped;
  }

  @Override
  public int getPhase() {
    return phase;
  }
}
