/** The Spring Boot starter: controllers and services that suspend, and return plain values. */
@NullMarked
package dev.loopbridge.spring;

import org.jspecify.annotations.NullMarked;
