package dev.loopbridge.internal.task;

import static java.util.Objects.requireNonNull;

import dev.loopbridge.CancelledError;
import dev.loopbridge.internal.scheduler.ThreadLocals;
import dev.loopbridge.internal.scheduler.Unchecked;
import java.util.concurrent.Callable;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A scope whose body runs on the thread of the task that waits for it: {@code scope}, and an await
 * of a builder. Any cancel of the waiting task reaches the scope as an owner's cancel.
 */
public final class InlineScope<T extends @Nullable Object> extends Signal
    implements Scope.Listener, Callable<@Nullable Void> {
  // A builder nested deeper than this starts a new thread, and so has a new stack.
  private static final int MAX_NESTED_BUILDERS = 64;

  private final Callable<T> body;
  private final Scope scope;

  // Baton holder only.
  private @Nullable T result;
  private @Nullable Throwable error;
  private boolean ended;
  private boolean callerWaits;

  private InlineScope(
      TaskState<?> caller,
      UnreadOutcomes unread,
      @Nullable Environment environment,
      Callable<T> body) {
    super(caller, "a body that runs on its thread");
    this.body = ThreadLocals.carry(body);
    this.scope = new Scope(new TaskState<>(unread, null, environment, this), this);
  }

  public static boolean hasRoomForBuilder(TaskState<?> caller) {
    return caller.thread().borrowers() < MAX_NESTED_BUILDERS;
  }

  /**
   * Returns what {@code body} does, once its work has ended. Otherwise throws the caller's cancel,
   * or what {@code translate} makes of the scope's own failure or cancel.
   */
  public static <T extends @Nullable Object> T run(
      TaskState<?> caller,
      UnreadOutcomes unread,
      @Nullable Environment environment,
      Callable<T> body,
      UnaryOperator<Throwable> translate) {
    caller.suspension.checkpoint();
    return runWithoutCheckpoint(caller, unread, environment, body, translate);
  }

  /** As {@link #run}, but suspends only if the body does, or to wait for the body's work. */
  public static <T extends @Nullable Object> T runWithoutCheckpoint(
      TaskState<?> caller,
      UnreadOutcomes unread,
      @Nullable Environment environment,
      Callable<T> body,
      UnaryOperator<Throwable> translate) {
    InlineScope<T> inline = new InlineScope<>(caller, unread, environment, body);
    inline.scope.body.runOnThreadOf(caller, inline);
    Error cancel = inline.ended ? caller.cancellation.takeIfDue() : inline.awaitEnd(caller);
    Throwable error = inline.error;
    if (cancel == null && error == null) {
      return Unchecked.cast(inline.result);
    }
    Discards.discard(environment, inline.result);
    if (cancel != null && error != null && !(error instanceof CancelledError)) {
      unread.report(error);
    }
    throw Unchecked.rethrow(cancel != null ? cancel : translate.apply(requireNonNull(error)));
  }

  private @Nullable Error awaitEnd(TaskState<?> caller) {
    callerWaits = true;
    return caller.suspension.awaitCatchingCancel(this);
  }

  @Override
  @SuppressWarnings("NullAway") // It does not follow nullness through type arguments.
  public @Nullable Void call() throws Exception {
    result = body.call();
    return null;
  }

  @Override
  public void onEnd(@Nullable Throwable failure) {
    error = failure;
    ended = true;
    if (callerWaits) {
      fire();
    }
  }

  /** Refuses the cancel, so that the caller is thrown it once the scope has ended. */
  @Override
  public boolean cancel(Cancel cancel) {
    scope.cancel();
    return false;
  }
}
