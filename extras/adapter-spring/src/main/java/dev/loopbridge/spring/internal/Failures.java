package dev.loopbridge.spring.internal;

import java.lang.reflect.UndeclaredThrowableException;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** Helpers for what advice catches. */
public final class Failures {
  private Failures() {}

  /** Returns {@code failure} and its causes, outermost first. */
  public static Stream<Throwable> causalChain(Throwable failure) {
    Set<Throwable> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    return Stream.iterate(failure, Objects::nonNull, Throwable::getCause).takeWhile(seen::add);
  }

  /** Returns {@code failure} for a coroutine to throw. An Error is thrown from here instead. */
  public static Exception asException(Throwable failure) {
    if (failure instanceof Error error) {
      throw error;
    }
    return failure instanceof Exception e ? e : new UndeclaredThrowableException(failure);
  }
}
