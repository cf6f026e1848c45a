package dev.loopbridge;

import org.jspecify.annotations.Nullable;

/** Makes one result of two values, for {@code zip}. */
@FunctionalInterface
public interface Combiner2<
    A extends @Nullable Object, B extends @Nullable Object, R extends @Nullable Object> {
  /** Returns the result. */
  R apply(A first, B second) throws Exception;
}
