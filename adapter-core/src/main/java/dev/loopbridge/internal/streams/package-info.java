/**
 * The state machines that both bridges share, over {@code org.reactivestreams}: our subscribers to
 * sources, and our subscriptions for other people's subscribers. Not API. Numbers such as §2.7 are
 * rules of the Reactive Streams specification.
 */
@NullMarked
package dev.loopbridge.internal.streams;

import org.jspecify.annotations.NullMarked;
