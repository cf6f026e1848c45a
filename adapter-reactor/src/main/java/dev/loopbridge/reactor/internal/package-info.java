/** What a service loader or the Spring starter must be able to reach. Not API. */
@NullMarked
package dev.loopbridge.reactor.internal;

import org.jspecify.annotations.NullMarked;
