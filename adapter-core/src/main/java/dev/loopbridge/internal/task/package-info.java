/**
 * Futures, tasks, cancellation, ownership, unread outcomes and the wait queue. Not API.
 *
 * <p>A mutable field is either <i>baton holder only</i>, or guarded by its loop's lock because other
 * threads touch it. That lock is never held while user code runs, while a waiter is woken, or
 * together with another loop's. All that is in one {@code TaskTree} shares one lock, which the
 * checker cannot know: code that reaches from one member to another suppresses its warning.
 */
@NullMarked
package dev.loopbridge.internal.task;

import org.jspecify.annotations.NullMarked;
