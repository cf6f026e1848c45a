/**
 * asyncio's model in plain Java. Start with {@link dev.loopbridge.Async}, which is meant to be
 * imported statically.
 *
 * <p>A <b>coroutine</b> is ordinary code that may suspend. Any method becomes one by being called
 * from one. {@code Async.run} starts the first, and so does a subscription to a bridge's builder.
 *
 * <p>A {@linkplain dev.loopbridge.Task task} runs a coroutine beside others. The tasks of one
 * {@linkplain dev.loopbridge.EventLoop loop} take turns: one runs until it suspends, so they share
 * state without locks, and a blocking call holds them all up unless it is in {@code toThread}.
 *
 * <p>A <b>cancel</b> is a {@link dev.loopbridge.CancelledError}, thrown where the task is suspended
 * and passed to whatever it awaits. A {@code finally} block may still await; wrap one that must finish
 * in {@code uncancellable}. Timeouts, groups and races cancel their work, and wait for it to end.
 *
 * <p>Work has an <b>owner</b>: the builder or {@code scope} in which it began. The owner waits for it,
 * cancels it when it fails or is cancelled itself, and throws a failure that nobody read.
 */
@NullMarked
package dev.loopbridge;

import org.jspecify.annotations.NullMarked;
