package dev.loopbridge;

import java.time.Duration;
import java.util.Iterator;
import java.util.List;

public interface AsyncIterator<T> extends Iterator<T>, Iterable<T>, AutoCloseable {
  List<T> nextBatch(int max, Duration window);

  @Override
  void close();
}
