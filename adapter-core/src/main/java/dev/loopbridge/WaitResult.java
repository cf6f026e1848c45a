package dev.loopbridge;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The operands of {@link Async#waitUntil} as it returned, each list in argument order.
 *
 * @param <T> the operands' values
 * @param done those that have ended
 * @param pending those that are still running
 */
public record WaitResult<T extends @Nullable Object>(
    List<Future<T>> done, List<Future<T>> pending) {}
