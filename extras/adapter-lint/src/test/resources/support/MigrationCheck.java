package dev.loopbridge.test;

import java.util.function.Function;

/** Stands in for adapter-test's class, which the check knows only by name. */
public abstract class MigrationCheck {
  public static <T> void assertSameBehaviour(Form<T> chain, Form<T> body) {}

  public abstract <V> MigrationCheck comparing(Class<V> type, Function<? super V, ?> by);
}
