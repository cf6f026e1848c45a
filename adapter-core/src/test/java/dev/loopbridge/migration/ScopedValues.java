package dev.loopbridge.migration;

import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;

/** One ScopedValue, by reflection, because the tests are compiled for Java 17. */
public final class ScopedValues {
  private final Class<?> type = Class.forName("java.lang.ScopedValue");
  private final Object key = type.getMethod("newInstance").invoke(null);

  public ScopedValues() throws ReflectiveOperationException {}

  /** Returns what {@code work} does with the value bound. */
  public <T> T where(String value, Callable<T> work) throws Exception {
    Object carrier = type.getMethod("where", type, Object.class).invoke(null, key, value);
    FutureTask<T> call = new FutureTask<>(work);
    carrier.getClass().getMethod("run", Runnable.class).invoke(carrier, call);
    return call.get();
  }

  public Object get() throws ReflectiveOperationException {
    return type.getMethod("orElse", Object.class).invoke(key, "unbound");
  }
}
