/** Awaits RxJava's sources in coroutines, and exposes coroutines as any of its five types. */
@NullMarked
package dev.loopbridge.rxjava;

import org.jspecify.annotations.NullMarked;
