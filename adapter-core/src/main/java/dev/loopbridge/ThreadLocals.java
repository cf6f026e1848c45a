package dev.loopbridge;

import io.micrometer.context.ContextRegistry;
import io.micrometer.context.ContextSnapshot;
import io.micrometer.context.ContextSnapshotFactory;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/**
 * Moves the ThreadLocals that are registered with Micrometer's context-propagation between threads
 * and contexts. Without that library, or with none registered, each method returns its argument.
 */
final class ThreadLocals {
  private static final boolean AVAILABLE = findMicrometer();

  private ThreadLocals() {}

  static <T extends @Nullable Object> Callable<T> carry(Callable<T> body) {
    return inUse() ? Micrometer.SNAPSHOTS.captureAll().wrap(body) : body;
  }

  static <T extends @Nullable Object> Callable<T> setFrom(Object context, Callable<T> body) {
    if (!inUse()) {
      return body;
    }
    return () -> {
      try (ContextSnapshot.Scope scope = Micrometer.SNAPSHOTS.setThreadLocalsFrom(context)) {
        return body.call();
      }
    };
  }

  static <C> C addTo(C context) {
    return inUse() ? Micrometer.SNAPSHOTS.captureAll().updateContext(context) : context;
  }

  private static boolean inUse() {
    return AVAILABLE && !Micrometer.REGISTRY.getThreadLocalAccessors().isEmpty();
  }

  private static boolean findMicrometer() {
    try {
      Class<?> found = Class.forName(
          "io.micrometer.context.ContextSnapshotFactory",
          false,
          ThreadLocals.class.getClassLoader());
      // It may be on the class path while this library is on the module path.
      ThreadLocals.class.getModule().addReads(found.getModule());
      return true;
    } catch (ClassNotFoundException absent) {
      return false;
    }
  }

  private static final class Micrometer {
    static final ContextRegistry REGISTRY = ContextRegistry.getInstance();
    static final ContextSnapshotFactory SNAPSHOTS =
        ContextSnapshotFactory.builder().build();
  }
}
