package dev.loopbridge.rxjava;

import dev.loopbridge.internal.streams.SourceSubscriber;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether a body may inherit from the task on whose thread it is being subscribed to. A
 * Reactor operator between the two may have rewritten the Context, say to another user, and RxJava
 * does not pass on what it wrote. Only the stack shows that there is such an operator.
 */
final class Inheritance {
  private static final StackWalker STACK = StackWalker.getInstance();
  private static final String REACTOR = "reactor.core.publisher.";
  private static final String REACTOR_BRIDGE = "dev.loopbridge.reactor.";

  private Inheritance() {}

  /** Returns whether the task's Context is sure to be the one that this subscription is under. */
  static boolean isSafe(@Nullable SourceSubscriber<?> awaiter) {
    List<String> fromReactorToTask = STACK.walk(frames -> frames
        .map(StackWalker.StackFrame::getClassName)
        .dropWhile(type -> type.startsWith("dev.loopbridge."))
        .takeWhile(type -> !type.startsWith("dev.loopbridge.internal."))
        .dropWhile(type -> !type.startsWith(REACTOR))
        .toList());
    // Within one unbroken chain, an operator has to read the await's Context to rewrite it.
    return fromReactorToTask.isEmpty()
        || (awaiter != null
            && awaiter.hasUnreadContext()
            && fromReactorToTask.stream()
                .allMatch(type -> type.startsWith(REACTOR) || type.startsWith(REACTOR_BRIDGE)));
  }
}
