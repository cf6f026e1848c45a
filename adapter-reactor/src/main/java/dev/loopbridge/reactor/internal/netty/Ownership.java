package dev.loopbridge.reactor.internal.netty;

import java.util.regex.Pattern;
import org.reactivestreams.Publisher;
import reactor.core.Scannable;

/**
 * Whose the buffers of a source are, as far as its operators show. reactor-netty is known by name
 * only: it is not a dependency, and a chain that is not recognised is merely {@link #UNKNOWN}.
 */
enum Ownership {
  /** {@code receive()} or {@code receiveObject()}. */
  LENT("(ByteBufFlux FluxMap )?FluxReceive "),
  /** Ends in reactor-netty's {@code retain()}. */
  RETAINED("ByteBufFlux FluxPeek |ByteBufMono MonoMap MonoPeek(Terminal)? "),
  UNKNOWN("");

  /** Operators that pass on the items of their source, and show them to no function that retains. */
  private static final Pattern NEUTRAL = Pattern.compile(
      "(Flux|Mono)(ContextWrite|DoFinally|Hide|LimitRequest|Next|OnAssembly|Skip$|Take$).*");

  private static final int TELLING_STEPS = 3;

  private final Pattern lastSteps;

  Ownership(String lastSteps) {
    this.lastSteps = Pattern.compile(lastSteps);
  }

  static Ownership of(Publisher<?> source) {
    StringBuilder steps = new StringBuilder();
    int told = 0;
    for (Object step = source; step != null && told < TELLING_STEPS; ) {
      String name = step.getClass().getSimpleName().replace("Fuseable", "");
      if (!NEUTRAL.matcher(name).matches()) {
        steps.append(name).append(' ');
        told++;
      }
      step = step instanceof Scannable operator ? operator.scanUnsafe(Scannable.Attr.PARENT) : null;
    }
    if (LENT.lastSteps.matcher(steps).lookingAt()) {
      return LENT;
    }
    return RETAINED.lastSteps.matcher(steps).lookingAt() ? RETAINED : UNKNOWN;
  }
}
