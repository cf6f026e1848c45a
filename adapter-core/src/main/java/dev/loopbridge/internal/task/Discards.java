package dev.loopbridge.internal.task;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Where a value goes that no call will return. */
public final class Discards {
  private Discards() {}

  /** Returns what discards {@code value}, or null if it can simply be dropped. */
  public static @Nullable Runnable of(@Nullable Environment environment, @Nullable Object value) {
    Consumer<Object> hook = environment == null || value == null ? null : environment.discardHook();
    if (hook == null) {
      return value instanceof Lease lease ? lease::close : null;
    }
    return () -> {
      if (value instanceof Lease lease) {
        lease.close();
      }
      ThreadRole.runOutsideCoroutine(() -> hook.accept(value));
    };
  }

  public static void discard(@Nullable Environment environment, @Nullable Object value) {
    Runnable discard = of(environment, value);
    if (discard != null) {
      discard.run();
    }
  }
}
