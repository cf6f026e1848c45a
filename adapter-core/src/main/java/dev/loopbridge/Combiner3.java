package dev.loopbridge;

import org.jspecify.annotations.Nullable;

/** Makes one result of three values, for {@code zip}. */
@FunctionalInterface
public interface Combiner3<
    A extends @Nullable Object,
    B extends @Nullable Object,
    C extends @Nullable Object,
    R extends @Nullable Object> {
  /** Returns the result. */
  R apply(A first, B second, C third) throws Exception;
}
