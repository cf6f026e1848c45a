/**
 * The compile-time check: a javac plugin that knows the library by qualified name alone.
 *
 * <p>When javac has analysed a top-level class, {@code OutlineScanner} lists its bodies and calls,
 * and each {@code Rule} looks through that {@code Outline}. Whether a call suspends may depend on a
 * class that javac has not reached yet, and by then it will have rewritten this one's trees. So a
 * rule decides all that it needs trees for at once, and leaves its finding waiting on a {@code
 * Fact}.
 */
@NullMarked
package dev.loopbridge.lint;

import org.jspecify.annotations.NullMarked;
