/**
 * Finds the object of Vert.x's whose monitor a thread holds. Neither Vert.x nor Netty lists such
 * objects in public, so this reads their private fields. Not API.
 */
@NullMarked
package dev.loopbridge.internal.vertx;

import org.jspecify.annotations.NullMarked;
