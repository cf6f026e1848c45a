/** The parts of the bridge that a service loader, or the packages below, must reach. Not API. */
@NullMarked
package dev.loopbridge.reactor.internal;

import org.jspecify.annotations.NullMarked;
