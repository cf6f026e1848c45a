/** Method security for methods that return plain values. */
@NullMarked
package dev.loopbridge.spring.internal.security;

import org.jspecify.annotations.NullMarked;
