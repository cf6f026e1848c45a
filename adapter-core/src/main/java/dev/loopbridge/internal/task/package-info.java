/**
 * Futures, tasks, cancellation, ownership, unread outcomes and the wait queues. Not API.
 *
 * <p>A mutable field is either <i>baton holder only</i>, or guarded by its loop's lock because other
 * threads touch it. That lock is the monitor of the loop's {@code TaskTree}. It is never held while
 * user code runs, while a waiter is woken, or together with another loop's.
 *
 * <p>The checker cannot know that two objects share a loop. So a method that another object calls
 * takes the lock itself, even if its caller holds it already.
 */
@NullMarked
package dev.loopbridge.internal.task;

import org.jspecify.annotations.NullMarked;
