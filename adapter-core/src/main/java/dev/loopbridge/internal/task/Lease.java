package dev.loopbridge.internal.task;

/** A value of the library's own that must be given back if it reaches nobody: a permit. */
public interface Lease extends AutoCloseable {
  @Override
  void close();
}
