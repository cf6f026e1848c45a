package dev.loopbridge.internal.scheduler;

/** A service through which each bridge tells the core, which cannot import it, of its library. */
public interface Library {
  /** Answers for all the bridges that are present. */
  Library ALL = new Libraries();

  /** Returns whether the library forbids the current thread to block. */
  boolean isNonBlockingThread();

  /** Returns {@code work} as the library's schedulers would decorate it. */
  Runnable onSchedule(Runnable work);

  /** Returns whether the library's operators keep the registered ThreadLocals true to a Context. */
  boolean propagatesThreadLocals();

  /** Returns whether {@code value} is a publisher of at most one value. */
  boolean isOneValuePublisher(Object value);

  /** Returns whether the library reads the suppressed exceptions of {@code error} as its members. */
  boolean isComposite(Throwable error);
}
