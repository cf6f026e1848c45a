package dev.loopbridge.internal.task;

import org.jspecify.annotations.Nullable;

/** What a thread is doing for the library: running tasks, a loop's callbacks, or a blocking call. */
sealed interface Role permits TaskThread, Loop, BlockingCall {
  /** Null on a thread that does none of these. */
  ThreadLocal<@Nullable Role> CURRENT = new ThreadLocal<>();
}
