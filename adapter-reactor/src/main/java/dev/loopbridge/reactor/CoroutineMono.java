package dev.loopbridge.reactor;

import dev.loopbridge.internal.streams.Builder;
import dev.loopbridge.internal.streams.Origin;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import reactor.core.CoreSubscriber;
import reactor.core.Scannable;
import reactor.core.publisher.Mono;

/** An origin as a Mono. */
final class CoroutineMono<T> extends Mono<T> {
  /** The class of both traces and checkpoints. */
  private static final Class<?> TRACE = Mono.never().checkpoint("").getClass();

  private final Origin<T> origin;
  // Written before the Mono is handed out, and only under Reactor's debug hook.
  private @Nullable Mono<T> traced;
  private @Nullable String callSite;

  private CoroutineMono(Origin<T> origin) {
    this.origin = origin;
  }

  static <T> Mono<T> of(Origin<T> origin) {
    CoroutineMono<T> mono = new CoroutineMono<>(origin);
    return CallSite.correct(onAssembly(mono), (untraced, site) -> {
      mono.callSite = site;
      mono.traced = untraced.checkpoint(site);
      return mono.traced;
    });
  }

  /**
   * Returns the builder that {@code source} is, if any. It looks through the traces of Reactor's
   * debug hook and agent, which must change no behaviour, but not through a user's checkpoint.
   */
  static @Nullable Builder<?> builderOf(Publisher<?> source) {
    Object step = source;
    while (step != null && step.getClass() == TRACE) {
      Scannable trace = (Scannable) step;
      step = trace.scanUnsafe(Scannable.Attr.PARENT);
      boolean isCheckpoint = Boolean.FALSE.equals(trace.scan(Scannable.Attr.ACTUAL_METADATA));
      if (isCheckpoint && !(step instanceof CoroutineMono<?> mono && mono.traced == trace)) {
        return null;
      }
    }
    return step instanceof CoroutineMono<?> mono && mono.origin instanceof Builder<?> builder
        ? mono.withTraceback(builder)
        : null;
  }

  private <V> Builder<V> withTraceback(Builder<V> builder) {
    String site = callSite;
    if (site == null) {
      return builder;
    }
    return new Builder<>(builder.loop(), () -> {
      try {
        return builder.body().await();
      } catch (Exception failure) {
        CallSite.addToTraceback(failure, site);
        throw failure;
      }
    });
  }

  @Override
  public void subscribe(CoreSubscriber<? super T> actual) {
    origin.subscribe(actual, ContextHost.of(actual));
  }
}
