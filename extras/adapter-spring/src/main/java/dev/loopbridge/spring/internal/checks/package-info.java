/** Refuses the declarations that cannot work in a coroutine. */
@NullMarked
package dev.loopbridge.spring.internal.checks;

import org.jspecify.annotations.NullMarked;
