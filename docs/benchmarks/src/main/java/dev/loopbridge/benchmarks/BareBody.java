package dev.loopbridge.benchmarks;

import java.util.concurrent.locks.LockSupport;

/**
 * Stands for a body on Vert.x: a thread that does nothing, and that the event loop wakes and waits
 * for at each step of a chain.
 */
final class BareBody {
  private final Thread thread = PeerThreads.FACTORY.newThread(this::takeSteps);
  private final int steps;
  private volatile boolean isAwake;

  private BareBody(int steps) {
    this.steps = steps;
  }

  /** Starts the thread, and waits for the first of its {@code steps}. */
  static BareBody start(int steps) {
    BareBody body = new BareBody(steps);
    body.isAwake = true;
    body.thread.start();
    body.awaitEndOfStep();
    return body;
  }

  void step() {
    isAwake = true;
    LockSupport.unpark(thread);
    awaitEndOfStep();
  }

  @SuppressWarnings("ThreadPriorityCheck") // Yielding costs a little less than spinning.
  private void awaitEndOfStep() {
    while (isAwake) {
      Thread.yield();
    }
  }

  private void takeSteps() {
    for (int step = 0; step < steps; step++) {
      while (!isAwake) {
        LockSupport.park();
      }
      isAwake = false;
    }
  }
}
