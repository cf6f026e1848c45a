package dev.loopbridge.reactor;

import dev.loopbridge.*;
import java.util.function.Function;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Mono;

/** Hides the real class, to add the functions that it does not have yet. */
public final class ReactorBridge {
  public static native void runWithin(
      Function<Mono<Void>, Mono<Void>> operator, Coroutine.OfVoid body) throws Exception;

  public static native void awaitCompletion(Publisher<?> source) throws Exception;

  public static native <T> T await(Mono<T> source) throws Exception;
}
