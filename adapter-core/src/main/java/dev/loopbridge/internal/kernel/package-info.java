/**
 * The baton, timers, threads, and the state of each task. Not API.
 *
 * <p>A mutable field is in one of two regimes, and says which. <i>Baton holder only</i> fields need
 * no lock, since each hand-off of the baton orders them. Fields <i>under the loop's lock</i> are
 * those that other threads touch; that lock is never held while user code runs, while a waiter is
 * woken, or together with another loop's.
 */
@NullMarked
package dev.loopbridge.internal.kernel;

import org.jspecify.annotations.NullMarked;
