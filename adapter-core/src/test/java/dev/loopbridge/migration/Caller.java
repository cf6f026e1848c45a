package dev.loopbridge.migration;

/** A thread that calls into a body, which can find out whether that thread waits for it. */
final class Caller {
  private volatile Thread thread;
  private volatile boolean returned;

  void call(Runnable call) {
    thread = Thread.currentThread();
    call.run();
    returned = true;
  }

  boolean hasReturned() {
    return returned;
  }

  /** Computes, without ever blocking, until the call has either returned or begun to wait. */
  String observe() {
    while (!returned && !isWaiting()) {
      Thread.onSpinWait();
    }
    return returned ? "went on" : "waited";
  }

  private boolean isWaiting() {
    Thread.State state = thread == null ? null : thread.getState();
    return state == Thread.State.WAITING || state == Thread.State.TIMED_WAITING;
  }

  /** Computes, without ever blocking, until the call has returned. */
  @SuppressWarnings("ThreadPriorityCheck")
  void outlast() {
    while (!returned) {
      // Java 21 can queue a virtual caller behind this thread, and wake no other carrier for it.
      Thread.yield();
    }
  }
}
