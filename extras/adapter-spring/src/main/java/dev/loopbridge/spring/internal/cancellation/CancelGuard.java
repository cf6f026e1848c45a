package dev.loopbridge.spring.internal.cancellation;

import dev.loopbridge.CancelledError;
import dev.loopbridge.spring.internal.Failures;
import dev.loopbridge.spring.internal.Kernel;
import java.lang.reflect.UndeclaredThrowableException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Makes a call throw a cancel that was thrown inside it, whatever the call did with that cancel. */
public final class CancelGuard {
  /** A call that may throw {@code E}. */
  public interface Call<E extends Throwable> {
    @Nullable
    Object proceed() throws E;
  }

  private CancelGuard() {}

  /**
   * Returns or throws what {@code call} does, unless a cancel was thrown inside it and still stands.
   * A timeout inside the call withdraws its own cancel, and so does not count.
   */
  public static <E extends Throwable> @Nullable Object guard(Call<E> call) throws E {
    int before = Kernel.standingCancels();
    Object result;
    try {
      result = call.proceed();
    } catch (Throwable failure) {
      if (Kernel.standingCancels() > before) {
        throw cancelReplacing(failure);
      }
      throw failure;
    }
    if (Kernel.standingCancels() > before) {
      Kernel.discard(result);
      throw new CancelledError();
    }
    return result;
  }

  /**
   * As {@link #guard}, for Spring's call of a listener method. Spring wraps every Error, so this also
   * unwraps the cancel of a future that the listener awaited.
   */
  public static @Nullable Object guardListener(Supplier<@Nullable Object> invocation) {
    try {
      return guard(invocation::get);
    } catch (UndeclaredThrowableException wrapper) {
      if (wrapper.getCause() instanceof CancelledError cancel) {
        throw cancel;
      }
      throw wrapper;
    }
  }

  /** A failure that only wraps the cancel says nothing new, and is not reported. */
  private static CancelledError cancelReplacing(Throwable failure) {
    return Failures.causalChain(failure)
        .filter(CancelledError.class::isInstance)
        .map(CancelledError.class::cast)
        .findFirst()
        .orElseGet(() -> {
          Kernel.report(failure);
          return new CancelledError();
        });
  }
}
