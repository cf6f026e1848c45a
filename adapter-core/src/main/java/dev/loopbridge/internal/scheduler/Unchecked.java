package dev.loopbridge.internal.scheduler;

import org.jspecify.annotations.Nullable;

/** The two places where the compiler is overruled. */
public final class Unchecked {
  private Unchecked() {}

  /** Throws {@code error} itself, checked or not. Write {@code throw rethrow(error)}. */
  @SuppressWarnings("unchecked")
  public static <X extends Throwable> RuntimeException rethrow(Throwable error) throws X {
    throw (X) error;
  }

  /** Returns {@code value} as a {@code T}, which its producer may have declared nullable. */
  @SuppressWarnings({"unchecked", "NullAway", "TypeParameterUnusedInFormals"})
  public static <T extends @Nullable Object> T cast(@Nullable Object value) {
    return (T) value;
  }
}
