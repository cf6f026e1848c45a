/**
 * The state machines that both bridges share, over {@code org.reactivestreams}. Not API. An inlet
 * is our subscriber to a source; an outlet is our subscription for somebody else's subscriber.
 * Numbers such as §2.7 are rules of the Reactive Streams specification.
 */
@NullMarked
package dev.loopbridge.internal.streams;

import org.jspecify.annotations.NullMarked;
