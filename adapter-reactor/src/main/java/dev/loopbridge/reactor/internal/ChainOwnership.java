package dev.loopbridge.reactor.internal;

import dev.loopbridge.internal.buffers.Ownership;
import java.util.regex.Pattern;
import org.reactivestreams.Publisher;
import reactor.core.Scannable;

/**
 * Recognises reactor-netty's {@code receive()} and {@code retain()} at the end of a chain. It goes by
 * the operators' names, as their classes are hidden. The buffers of any other chain are copied.
 */
final class ChainOwnership {
  private static final Pattern RECEIVE = Pattern.compile("(ByteBufFlux FluxMap )?FluxReceive ");
  private static final Pattern RETAIN =
      Pattern.compile("ByteBufFlux FluxPeek |ByteBufMono MonoMap MonoPeek(Terminal)? ");

  /** Operators that pass on the items of their source, and neither retain nor release them. */
  private static final Pattern NEUTRAL = Pattern.compile(
      "(Flux|Mono)(ContextWrite|DoFinally|Filter$|Hide|Lift|LimitRequest|Log|Name|Next"
          + "|OnAssembly|PublishOn|Skip$|SubscribeOn$|Take$|Timeout).*");

  private static final int STEPS_TO_MATCH = 3;

  private ChainOwnership() {}

  static Ownership of(Publisher<?> source) {
    StringBuilder lastSteps = new StringBuilder();
    int steps = 0;
    for (Object step = source; step != null && steps < STEPS_TO_MATCH; ) {
      String name = step.getClass().getSimpleName().replace("Fuseable", "");
      if (!NEUTRAL.matcher(name).matches()) {
        lastSteps.append(name).append(' ');
        steps++;
      }
      step = step instanceof Scannable operator ? operator.scanUnsafe(Scannable.Attr.PARENT) : null;
    }
    if (RECEIVE.matcher(lastSteps).lookingAt()) {
      return Ownership.LENT;
    }
    return RETAIN.matcher(lastSteps).lookingAt() ? Ownership.RETAINED : Ownership.UNKNOWN;
  }
}
