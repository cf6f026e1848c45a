package dev.loopbridge.internal.scheduler;

import io.micrometer.context.ContextRegistry;
import io.micrometer.context.ContextSnapshot;
import io.micrometer.context.ContextSnapshotFactory;
import io.micrometer.context.ThreadLocalAccessor;
import java.util.ArrayDeque;
import java.util.concurrent.Callable;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Moves the ThreadLocals that are registered with Micrometer's context-propagation between threads
 * and contexts. Without that library, or with none registered, it does nothing.
 *
 * <p>Wherever it sets them, it clears those that have no value, and restores them all afterwards.
 */
public final class ThreadLocals {
  private static final boolean AVAILABLE =
      OptionalClass.isPresent("io.micrometer.context.ContextSnapshotFactory");

  private ThreadLocals() {}

  public static boolean inUse() {
    return AVAILABLE && !Micrometer.REGISTRY.getThreadLocalAccessors().isEmpty();
  }

  /** Returns {@code body}, made to run with the values that the current thread has now. */
  public static <T extends @Nullable Object> Callable<T> carry(Callable<T> body) {
    return inUse() ? Micrometer.SNAPSHOTS.captureAll().wrap(body) : body;
  }

  /** Returns {@code body}, made to run with the value that {@code context} has for each key. */
  public static <T extends @Nullable Object> Callable<T> setFrom(
      Function<Object, @Nullable Object> context, Callable<T> body) {
    return inUse() ? () -> Micrometer.callWith(context, body) : body;
  }

  /** Returns {@code body}, made to run with none of them set. */
  public static <T extends @Nullable Object> Callable<T> clear(Callable<T> body) {
    return inUse() ? Micrometer.NONE.wrap(body) : body;
  }

  /** Runs {@code action} with none of them set. */
  public static void runWithout(Runnable action) {
    if (inUse()) {
      Micrometer.NONE.wrap(action).run();
    } else {
      action.run();
    }
  }

  /** Removes those that are set on this thread, for good. */
  static void reset() {
    if (inUse()) {
      Micrometer.reset();
    }
  }

  /** Shows {@code visitor} the key of each and its value on this thread, null if it has none. */
  public static void forEach(BiConsumer<Object, @Nullable Object> visitor) {
    if (inUse()) {
      Micrometer.forEach(visitor);
    }
  }

  private static final class Micrometer {
    static final ContextRegistry REGISTRY = ContextRegistry.getInstance();
    static final ContextSnapshotFactory SNAPSHOTS =
        ContextSnapshotFactory.builder().clearMissing(true).build();
    static final ContextSnapshot NONE = SNAPSHOTS.captureFrom();

    /** Micrometer's own way needs an accessor for the context, and some Reactors on users' class paths have none. */
    static <T extends @Nullable Object> T callWith(
        Function<Object, @Nullable Object> context, Callable<T> body) throws Exception {
      ArrayDeque<Runnable> restores = new ArrayDeque<>();
      try {
        for (ThreadLocalAccessor<?> accessor : REGISTRY.getThreadLocalAccessors()) {
          restores.push(set(accessor, Unchecked.cast(context.apply(accessor.key()))));
        }
        return body.call();
      } finally {
        restores.forEach(Runnable::run);
      }
    }

    /** Returns what restores the earlier value. */
    private static <V> Runnable set(ThreadLocalAccessor<V> accessor, @Nullable V value) {
      V earlier = accessor.getValue();
      if (value == null) {
        accessor.setValue();
      } else {
        accessor.setValue(value);
      }
      return earlier == null ? accessor::restore : () -> accessor.restore(earlier);
    }

    static void reset() {
      for (ThreadLocalAccessor<?> accessor : REGISTRY.getThreadLocalAccessors()) {
        if (accessor.getValue() != null) {
          accessor.restore();
        }
      }
    }

    static void forEach(BiConsumer<Object, @Nullable Object> visitor) {
      for (ThreadLocalAccessor<?> accessor : REGISTRY.getThreadLocalAccessors()) {
        visitor.accept(accessor.key(), accessor.getValue());
      }
    }
  }
}
