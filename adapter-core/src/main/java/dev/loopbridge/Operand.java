package dev.loopbridge;

import dev.loopbridge.internal.scheduler.Arguments;
import dev.loopbridge.internal.scheduler.Unchecked;
import dev.loopbridge.internal.task.FutureState;
import dev.loopbridge.internal.task.UnreadOutcomes;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An argument of a combinator, running: a future, or a coroutine that it started as a task. */
final class Operand<T extends @Nullable Object> {
  private final Future<T> future;
  private final boolean wasCoroutine;
  // Baton holder only. What a coroutine returned, even if a cancel then overruled that.
  private @Nullable Object returned;

  private Operand(Caller caller, Awaitable<T> awaitable) {
    this.wasCoroutine = !(awaitable instanceof Future);
    this.future = awaitable instanceof Future<T> given
        ? given
        : caller.start(null, () -> {
          T value = awaitable.await();
          returned = value;
          return value;
        });
  }

  /** Starts each coroutine among {@code awaitables}, but none if any argument is null. */
  static <T extends @Nullable Object> List<Operand<T>> startAll(
      Caller caller, Collection<? extends Awaitable<? extends T>> awaitables) {
    List<Operand<T>> operands = new ArrayList<>();
    for (Awaitable<? extends T> awaitable : Arguments.copyOf(awaitables)) {
      operands.add(new Operand<>(caller, Unchecked.<Awaitable<T>>cast(awaitable)));
    }
    return operands;
  }

  static boolean anyWasCoroutine(List<? extends Operand<?>> operands) {
    for (Operand<?> operand : operands) {
      if (operand.wasCoroutine) {
        return true;
      }
    }
    return false;
  }

  FutureState<T> state() {
    return future.state;
  }

  /**
   * Sees to the outcome of this done operand, which its combinator will not return. A failure
   * reaches the exception handler, unless somebody retrieves it or it is the very one {@code
   * thrown}. A coroutine's value goes to {@code leftovers}.
   */
  void settleUnreturned(
      @Nullable Throwable thrown, UnreadOutcomes unread, UnreturnedValues leftovers) {
    FutureState<T> state = state();
    if (state.isSuccess() || state.endedInCancel()) {
      if (wasCoroutine) {
        state.markRead();
        leftovers.discard(returned);
      }
    } else if (state.error() == thrown) {
      state.markRead();
    } else if (wasCoroutine) {
      state.dropUnread(unread);
    } else {
      state.reportOnlyIfUnread();
    }
  }
}
