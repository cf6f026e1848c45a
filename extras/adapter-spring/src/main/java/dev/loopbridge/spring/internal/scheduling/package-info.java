/** Runs scheduled methods in coroutines. */
@NullMarked
package dev.loopbridge.spring.internal.scheduling;

import org.jspecify.annotations.NullMarked;
