/**
 * asyncio's model in plain Java. Start with {@link dev.loopbridge.Async}, which is meant to be
 * imported statically.
 */
@NullMarked
package dev.loopbridge;

import org.jspecify.annotations.NullMarked;
