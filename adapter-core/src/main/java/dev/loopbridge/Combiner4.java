package dev.loopbridge;

import org.jspecify.annotations.Nullable;

/** Makes one result of four values, for {@code zip}. */
@FunctionalInterface
public interface Combiner4<
    A extends @Nullable Object,
    B extends @Nullable Object,
    C extends @Nullable Object,
    D extends @Nullable Object,
    R extends @Nullable Object> {
  /** Returns the result. */
  R apply(A first, B second, C third, D fourth) throws Exception;
}
