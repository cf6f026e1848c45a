package dev.loopbridge;

import dev.loopbridge.internal.kernel.Arguments;
import dev.loopbridge.internal.kernel.Cell;
import dev.loopbridge.internal.kernel.Ledger;
import dev.loopbridge.internal.kernel.Unchecked;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An argument of a combinator, running.
 *
 * @param isPrivate whether the combinator started it, so that nobody else can read it
 */
record Operand<T extends @Nullable Object>(Future<T> future, boolean isPrivate) {
  /** Starts each coroutine among {@code awaitables}, but none if any argument is null. */
  static <T extends @Nullable Object> List<Operand<T>> startAll(
      Caller caller, Collection<? extends Awaitable<? extends T>> awaitables) {
    List<Operand<T>> operands = new ArrayList<>();
    for (Awaitable<? extends T> awaitable : Arguments.copyOf(awaitables)) {
      Future<T> future = Unchecked.cast(caller.ensureFuture(awaitable));
      operands.add(new Operand<>(future, future != awaitable));
    }
    return operands;
  }

  Cell<T> cell() {
    return future.cell;
  }

  /**
   * Sees to it that this done operand's failure, which its combinator will not throw, reaches the
   * exception handler unless somebody retrieves it or it is the very one {@code thrown}.
   */
  void passOver(@Nullable Throwable thrown, Ledger ledger) {
    Cell<T> cell = cell();
    if (cell.isSuccess() || cell.endedInCancel()) {
      return;
    }
    if (cell.error() == thrown) {
      cell.markRead();
    } else if (isPrivate) {
      cell.abandon(ledger);
    } else {
      cell.excuse();
    }
  }
}
