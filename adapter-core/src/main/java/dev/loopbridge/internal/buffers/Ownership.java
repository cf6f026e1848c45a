package dev.loopbridge.internal.buffers;

/** What a source's operators show about the buffers that it emits. */
public enum Ownership {
  /** The source releases each buffer when {@code onNext} returns. */
  LENT,
  /** The reader has to release each buffer. */
  RETAINED,
  UNKNOWN
}
