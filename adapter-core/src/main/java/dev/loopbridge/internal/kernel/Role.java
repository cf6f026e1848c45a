package dev.loopbridge.internal.kernel;

/** What one of the library's threads is for: a task, a loop's callbacks, or a blocking call. */
sealed interface Role permits Fiber, Loop, BlockingCall {
  /** Set once by each thread of ours, and null on all others. */
  ThreadLocal<Role> CURRENT = new ThreadLocal<>();
}
