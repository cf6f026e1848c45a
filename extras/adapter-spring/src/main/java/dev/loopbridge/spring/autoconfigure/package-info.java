/** What Spring Boot loads. */
@NullMarked
package dev.loopbridge.spring.autoconfigure;

import org.jspecify.annotations.NullMarked;
