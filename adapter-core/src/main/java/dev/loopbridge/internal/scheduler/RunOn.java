package dev.loopbridge.internal.scheduler;

/** Which holders of the baton may run a step. Each constant allows fewer than the one before. */
public enum RunOn {
  /** Bookkeeping, which even a foreign thread that woke the loop may do. */
  ANY_THREAD,
  /** A step that may call a source's hooks. Any thread of this loop will do, even a task's. */
  LOOP_THREAD,
  /** User code, which must see no task's ThreadLocals. */
  CALLBACK_THREAD
}
