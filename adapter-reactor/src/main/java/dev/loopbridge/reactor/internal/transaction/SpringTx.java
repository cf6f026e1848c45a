package dev.loopbridge.reactor.internal.transaction;

import dev.loopbridge.reactor.internal.OptionalClass;
import org.jspecify.annotations.Nullable;
import reactor.util.context.ContextView;

/** Detects the optional spring-tx. Ask this before loading any class that uses Spring's types. */
final class SpringTx {
  private static final @Nullable Class<?> CONTEXT_KEY =
      OptionalClass.find("org.springframework.core.Ordered") == null
          ? null
          : OptionalClass.find("org.springframework.transaction.reactive.TransactionContext");

  private SpringTx() {}

  static boolean isPresent() {
    return CONTEXT_KEY != null;
  }

  /** Returns whether {@code context} has passed through a transactional operator or method. */
  static boolean isIn(ContextView context) {
    return CONTEXT_KEY != null && context.hasKey(CONTEXT_KEY);
  }
}
