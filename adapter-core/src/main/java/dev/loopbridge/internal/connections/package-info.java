/**
 * Finds the Vert.x connection whose monitor a thread holds. Neither Vert.x nor Netty lists the
 * connections of an event loop in public, so this reads their private fields. Not API.
 */
@NullMarked
package dev.loopbridge.internal.connections;

import org.jspecify.annotations.NullMarked;
