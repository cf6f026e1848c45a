/** Keeps a Spring transaction whole around bodies and their tasks. Used only with spring-tx. Not API. */
@NullMarked
package dev.loopbridge.reactor.internal.transaction;

import org.jspecify.annotations.NullMarked;
