/** Keeps advice and event listeners from swallowing a cancel. */
@NullMarked
package dev.loopbridge.spring.internal.cancellation;

import org.jspecify.annotations.NullMarked;
