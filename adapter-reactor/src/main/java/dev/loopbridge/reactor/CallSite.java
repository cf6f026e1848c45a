package dev.loopbridge.reactor;

import dev.loopbridge.internal.scheduler.Unchecked;
import java.lang.StackWalker.StackFrame;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import org.reactivestreams.Publisher;
import reactor.core.CoreSubscriber;
import reactor.core.Scannable;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Operators;

/**
 * Puts the user's line in the traceback of {@code Hooks.onOperatorDebug()}. Reactor takes the first
 * frame outside its own package for the user's, and for a builder that is one of ours.
 */
final class CallSite {
  private static final Set<String> BRIDGE = Set.of(
      CallSite.class.getName(),
      CoroutineFlux.class.getName(),
      CoroutineMono.class.getName(),
      ReactorBridge.class.getName());

  private CallSite() {}

  /** Returns {@code assembled}, with a checkpoint in place of any trace that names the bridge. */
  static <P extends Publisher<?>> P correct(P assembled, BiFunction<P, String, P> checkpoint) {
    if (assembled instanceof Scannable traced
        && assembled.getClass().getName().endsWith("OnAssembly")
        && BRIDGE.stream().anyMatch(traced.stepName()::contains)) {
      return checkpoint.apply(Unchecked.cast(traced.scanUnsafe(Scannable.Attr.PARENT)), describe());
    }
    return assembled;
  }

  /** Adds {@code site} to the traceback of a failure that has passed through no operator. */
  static void addToTraceback(Throwable failure, String site) {
    Mono<Object> untraced = new Mono<>() {
      @Override
      public void subscribe(CoreSubscriber<? super Object> subscriber) {
        Operators.error(subscriber, failure);
      }
    };
    untraced.checkpoint(site).subscribe(null, same -> {});
  }

  private static String describe() {
    List<StackFrame> stack =
        StackWalker.getInstance().walk(frames -> frames.limit(32).toList());
    int user = 1;
    while (user < stack.size() - 1 && isOurs(stack.get(user).getClassName())) {
      user++;
    }
    return "ReactorBridge." + stack.get(user - 1).getMethodName() + " ⇢ at " + stack.get(user);
  }

  private static boolean isOurs(String className) {
    return BRIDGE.contains(className) || className.startsWith("dev.loopbridge.internal.");
  }
}
