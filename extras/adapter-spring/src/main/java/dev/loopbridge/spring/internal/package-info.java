/** What the parts of the starter share. Nothing in or below this package is API. */
@NullMarked
package dev.loopbridge.spring.internal;

import org.jspecify.annotations.NullMarked;
