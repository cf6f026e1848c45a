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
  private final @Nullable Environment environment;
  private final Scope scope;

  // Baton holder only.
  private @Nullable T result;
  private @Nullable Throwable error;
  private boolean ended;
  private boolean callerWaits;
  private boolean cancelCameTooLate;

  private InlineScope(
      TaskState<?> caller,
      UnreadOutcomes unread,
      @Nullable Environment environment,
      Callable<T> body) {
    super(caller, "a body that runs on its thread");
    this.body = ThreadLocals.carry(body);
    this.environment = environment;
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
    InlineScope<T> inline = new InlineScope<>(caller, unread, environment, body);
    inline.scope.body.runOnThreadOf(caller, inline);
    return inline.outcome(caller, translate);
  }

  /** As {@link #run}, with no yield. A cancel that cut nothing short waits for the next await. */
  public static <T extends @Nullable Object> T runAttempt(TaskState<?> caller, Callable<T> body) {
    InlineScope<T> inline = new InlineScope<>(caller, caller.unread(), caller.environment(), body);
    inline.scope.body.runOnThreadOf(caller, inline);
    return inline.ended && inline.cancelCameTooLate
        ? Unchecked.cast(inline.result)
        : inline.outcome(caller, UnaryOperator.identity());
  }

  private T outcome(TaskState<?> caller, UnaryOperator<Throwable> translate) {
    callerWaits = !ended;
    Error cancel =
        ended ? caller.cancellation.takeIfDue() : caller.suspension.awaitCatchingCancel(this);
    if (cancel == null && error == null) {
      return Unchecked.cast(result);
    }
    Discards.discard(environment, result);
    if (cancel != null && error != null && !(error instanceof CancelledError)) {
      scope.body.unread().report(error);
    }
    throw Unchecked.rethrow(cancel != null ? cancel : translate.apply(requireNonNull(error)));
  }

  @Override
  @SuppressWarnings("NullAway") // It does not follow nullness through type arguments.
  public @Nullable Void call() throws Exception {
    result = body.call();
    cancelCameTooLate = scope.body.cancellation.wasCancelledByOwner() && scope.cancelCameTooLate();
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
