/** A short program that shows the library at work. */
@NullMarked
package dev.loopbridge.tour;

import org.jspecify.annotations.NullMarked;
