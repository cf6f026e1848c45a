/** Service providers, which must be public for their loaders. Not API. */
@NullMarked
package dev.loopbridge.reactor.internal;

import org.jspecify.annotations.NullMarked;
