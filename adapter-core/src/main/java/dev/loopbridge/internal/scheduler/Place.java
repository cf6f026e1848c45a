package dev.loopbridge.internal.scheduler;

/** Which holders of the baton may run a step. Each allows fewer than the one before. */
public enum Place {
  /** Bookkeeping, which even a foreign thread that woke the loop may do. */
  ANYWHERE,
  /** May call a source's hooks, so it needs a thread of this loop, though a task's will do. */
  LOOP_THREAD,
  /** User code, which must see no task's ThreadLocals. */
  CALLBACK_THREAD
}
