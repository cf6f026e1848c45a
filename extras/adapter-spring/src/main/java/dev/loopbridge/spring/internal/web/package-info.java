/** Runs WebFlux handlers in coroutines. */
@NullMarked
package dev.loopbridge.spring.internal.web;

import org.jspecify.annotations.NullMarked;
