/** Keeps a reader from the buffers that Netty has released. Used only with Netty. Not API. */
@NullMarked
package dev.loopbridge.reactor.internal.netty;

import org.jspecify.annotations.NullMarked;
