/** resilience4j's annotations on methods that return plain values. */
@NullMarked
package dev.loopbridge.spring.internal.resilience;

import org.jspecify.annotations.NullMarked;
