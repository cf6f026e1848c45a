/**
 * Awaits RxJava's sources in coroutines, and exposes coroutines as any of its five types.
 *
 * <p>Start with {@link dev.loopbridge.rxjava.RxBridge}. The package {@code dev.loopbridge.reactor}
 * describes the rare cases that both bridges share. These are RxJava's own:
 *
 * <ul>
 *   <li>A value that loses to a dispose, such as a {@code Single}'s or a body's result, is dropped.
 *       It is discarded only if the body has inherited a Reactor Context with a hook. Get a
 *       resource with {@code using}.
 *   <li>A body is part of the await above it only if it is subscribed to synchronously, since
 *       RxJava has no Context to carry that link.
 *   <li>A body behind a Reactor operator that has read the Context inherits none, because RxJava
 *       cannot see what {@code contextWrite} wrote. It then has registered ThreadLocals only under
 *       automatic context propagation.
 *   <li>To give each window or group a body, write {@code flatMapSingle(each -> single(() ->
 *       awaitList(each)))}. A body that subscribes too late gets an {@code IllegalStateException}.
 *       That check cannot see through an operator on the window, and misses a body that subscribes
 *       in the very instant in which RxJava gives up.
 * </ul>
 */
@NullMarked
package dev.loopbridge.rxjava;

import org.jspecify.annotations.NullMarked;
