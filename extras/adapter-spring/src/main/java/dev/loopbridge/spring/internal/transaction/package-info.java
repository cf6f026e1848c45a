/** Reactive transactions around methods that return plain values. */
@NullMarked
package dev.loopbridge.spring.internal.transaction;

import org.jspecify.annotations.NullMarked;
