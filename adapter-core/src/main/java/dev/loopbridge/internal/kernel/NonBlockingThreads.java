package dev.loopbridge.internal.kernel;

/** A service through which a bridge names the threads that its library forbids to block. */
public interface NonBlockingThreads {
  boolean includesCurrentThread();
}
