/**
 * Who runs when: the baton and its inbox, timers, clocks and threads. It knows nothing of tasks.
 * Not API.
 *
 * <p>A field that is <i>baton holder only</i> needs no lock, since each hand-off of the baton orders
 * its reads and writes.
 */
@NullMarked
package dev.loopbridge.internal.scheduler;

import org.jspecify.annotations.NullMarked;
