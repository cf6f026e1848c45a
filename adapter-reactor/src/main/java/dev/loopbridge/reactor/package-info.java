/** Awaits Reactor's publishers in coroutines, and exposes coroutines as Mono and Flux. */
@NullMarked
package dev.loopbridge.reactor;

import org.jspecify.annotations.NullMarked;
