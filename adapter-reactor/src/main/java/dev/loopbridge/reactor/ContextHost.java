package dev.loopbridge.reactor;

import dev.loopbridge.internal.kernel.Clock;
import dev.loopbridge.internal.streams.Environment;
import dev.loopbridge.internal.streams.Host;
import dev.loopbridge.internal.streams.Internals;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Operators;
import reactor.util.context.Context;

/** A subscriber's Context, as what a body and its tasks run in. */
record ContextHost(Context context) implements Host, Environment {
  // Neither key is public. Tests pin the first, and Reactor itself gives away the second.
  private static final String ON_ERROR_CONTINUE = "reactor.onNextError.localStrategy";
  private static final Object ON_DISCARD =
      Operators.enableOnDiscard(Context.empty(), item -> {}).stream()
          .findFirst()
          .orElseThrow()
          .getKey();

  /** Leaves out a downstream {@code onErrorContinue}, which would hide errors from a catch. */
  static ContextHost of(CoreSubscriber<?> subscriber) {
    return new ContextHost(subscriber.currentContext().delete(ON_ERROR_CONTINUE));
  }

  static Context contextOf(@Nullable Environment environment) {
    return environment instanceof ContextHost host ? host.context : Context.empty();
  }

  @Override
  public Environment environment() {
    return this;
  }

  @Override
  public @Nullable Consumer<Object> discardHook() {
    return context.hasKey(ON_DISCARD) ? item -> Operators.onDiscard(item, context) : null;
  }

  @Override
  public Clock clock() {
    return VirtualTime.clock();
  }

  @Override
  public <T extends @Nullable Object> Callable<T> withThreadLocals(Callable<T> body) {
    return Internals.MODEL.withThreadLocalsFrom(context, body);
  }

  @Override
  public void onDropped(Throwable error) {
    Operators.onErrorDropped(error, context);
  }
}
