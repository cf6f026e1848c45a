package dev.loopbridge.sync;

import java.time.Duration;

public abstract class AsyncQueue<T> implements Iterable<T> {
  public abstract T poll();

  public abstract T poll(Duration limit);

  public abstract void close();
}
