package dev.loopbridge.internal.task;

import static java.util.Objects.requireNonNull;

import dev.loopbridge.internal.scheduler.Library;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** Catches a block that only builds a publisher, where its author meant to await one. */
public final class ForgottenAwait {
  private ForgottenAwait() {}

  /** Runs {@code body}, which was given to {@code call}, in the calling task. */
  public static <T extends @Nullable Object> T check(String call, Callable<T> body)
      throws Exception {
    TaskThread thread = (TaskThread) requireNonNull(ThreadRole.CURRENT.get());
    int before = thread.suspendingCalls();
    T value = body.call();
    if (value != null && isOne(thread.suspendingCalls() == before, value)) {
      throw in(call, value);
    }
    return value;
  }

  static boolean isOne(boolean awaitedNothing, Object value) {
    return awaitedNothing && Library.ALL.isOneValuePublisher(value);
  }

  static IllegalStateException in(String call, Object publisher) {
    return new IllegalStateException("The block given to " + call + " returned a "
        + publisher.getClass().getSimpleName() + " and awaited nothing, so nobody subscribes to it"
        + " and its work is never done. Write () -> await(...) instead.");
  }
}
