/**
 * Keeps a task from reading Netty buffers that have been released. Not API.
 *
 * <p>reactor-netty only <i>lends</i> a buffer: it releases the buffer when {@code onNext} returns,
 * before a task can read it. An operator may have <i>retained</i> the buffer, and then the reader has
 * to release it.
 *
 * <p>Netty and Spring are optional. Ask {@link dev.loopbridge.internal.buffers.Buffers} about an item
 * before using any class here that names their types.
 */
@NullMarked
package dev.loopbridge.internal.buffers;

import org.jspecify.annotations.NullMarked;
