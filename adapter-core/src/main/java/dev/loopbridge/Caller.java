package dev.loopbridge;

import dev.loopbridge.internal.kernel.Fiber;
import dev.loopbridge.internal.kernel.Ledger;
import dev.loopbridge.internal.kernel.Loop;
import org.jspecify.annotations.Nullable;

/**
 * Whoever is starting work: a task, or else a callback of {@code loop}, whose work has no owner.
 */
record Caller(Loop loop, @Nullable Fiber<?> fiber) {
  /** Returns the current caller, or throws an error that names {@code call}. */
  static Caller of(String call) {
    return new Caller(Loop.require(call), Fiber.current());
  }

  static Caller of(Fiber<?> fiber) {
    return new Caller(fiber.loop, fiber);
  }

  Ledger ledger() {
    return fiber == null ? loop.ledger : fiber.ledger();
  }

  <T extends @Nullable Object> Task<T> start(@Nullable String name, Awaitable<T> body) {
    return start(name, body, false);
  }

  <T extends @Nullable Object> Task<T> start(
      @Nullable String name, Awaitable<T> body, boolean daemon) {
    Task<T> task = prepare(name, body);
    if (fiber == null) {
      task.fiber().startUnowned(null);
    } else {
      task.fiber().startUnder(fiber, daemon);
    }
    return task;
  }

  <T extends @Nullable Object> Task<T> startUnowned(Awaitable<T> body) {
    Task<T> task = prepare(null, body);
    task.fiber().startUnowned(fiber);
    return task;
  }

  <T extends @Nullable Object> Future<T> ensureFuture(Awaitable<T> awaitable) {
    return awaitable instanceof Future<T> future ? future : start(null, awaitable);
  }

  private <T extends @Nullable Object> Task<T> prepare(@Nullable String name, Awaitable<T> body) {
    return Task.of(new Fiber<>(ledger(), name, ThreadLocals.carry(body::await)));
  }
}
