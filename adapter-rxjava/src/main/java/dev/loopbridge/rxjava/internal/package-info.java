/** Service providers, which must be public for their loaders. Not API. */
@NullMarked
package dev.loopbridge.rxjava.internal;

import org.jspecify.annotations.NullMarked;
