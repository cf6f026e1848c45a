package dev.loopbridge.contract;

import dev.loopbridge.Async;
import java.util.concurrent.CompletableFuture;

/** A point at which the code under test stops until the test opens it. */
public final class Gate {
  private final Journal<String> events = new Journal<>();
  private final CompletableFuture<Void> opened = new CompletableFuture<>();

  /** Blocks the thread. In a task, that holds the loop: nothing else runs on it meanwhile. */
  public void block() {
    events.add("reached");
    events.blockUntil("opened");
  }

  /** Suspends the task, which leaves the loop free. */
  public void suspend() throws Exception {
    events.add("reached");
    Async.await(opened.copy());
  }

  public void blockUntilReached() {
    events.blockUntil("reached");
  }

  public void open() {
    events.add("opened");
    opened.complete(null);
  }
}
