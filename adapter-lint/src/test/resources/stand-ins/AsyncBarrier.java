package dev.loopbridge.sync;

public abstract class AsyncBarrier {
  public abstract int await();
}
