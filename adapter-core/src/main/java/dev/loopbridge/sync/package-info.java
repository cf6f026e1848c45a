/**
 * asyncio's synchronisation primitives. They suspend a task where the JDK's would block its loop,
 * serve waiters first come, first served, and lose nothing when a waiter is cancelled. Tasks of
 * different loops may share one, and any thread may call the methods that do not suspend.
 */
@NullMarked
package dev.loopbridge.sync;

import org.jspecify.annotations.NullMarked;
