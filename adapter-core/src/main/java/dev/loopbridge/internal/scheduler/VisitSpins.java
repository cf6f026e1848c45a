package dev.loopbridge.internal.scheduler;

/**
 * Has a Vert.x event loop and its bodies wait for each other awake, while that pays. On a busy server
 * a {@link Visit}, and the gap before the next, are both shorter than it takes to wake a thread.
 */
final class VisitSpins {
  private static final ThreadLocal<VisitSpins> OF_THREAD = ThreadLocal.withInitial(VisitSpins::new);

  private final Thread eventLoop = Thread.currentThread();
  private final SpinPolicy duringVisits = new SpinPolicy();
  private final SpinPolicy betweenVisits = new SpinPolicy();
  // The event loop writes it. A time stands for the visit, so that this keeps no loop alive.
  private volatile long startOfLatest;

  private VisitSpins() {}

  static VisitSpins ofThisEventLoop() {
    return OF_THREAD.get();
  }

  /** For the visitor, once it has woken the loop. */
  void awaitEndOf(Visit visit) {
    // Only the event loop spins. A virtual thread would keep its carrier from the body.
    if (!SpinPolicy.POSSIBLE || Thread.currentThread() != eventLoop) {
      return;
    }
    startOfLatest = visit.start;
    if (!visit.isOver() && duringVisits.isWorthSpinning()) {
      while (!visit.isOver() && System.nanoTime() - visit.start < SpinPolicy.LONGEST_SPIN) {
        Thread.onSpinWait();
      }
      duringVisits.onSpin(visit.isOver());
    }
  }

  /**
   * For the thread that has ended a visit. A virtual one keeps its carrier awake until the event loop
   * has woken the next body, which that carrier then runs at once.
   */
  void awaitVisitAfter(Visit ended) {
    // No spin before the event loop is in awaitEndOf: this thread may have taken its processor.
    if (isLatest(ended)
        && Thread.currentThread() != eventLoop
        && ThreadKind.chosen() == ThreadKind.VIRTUAL
        && betweenVisits.isWorthSpinning()) {
      long start = System.nanoTime();
      while (isLatest(ended) && System.nanoTime() - start < SpinPolicy.LONGEST_SPIN) {
        Thread.onSpinWait();
      }
      betweenVisits.onSpin(!isLatest(ended));
    }
  }

  private boolean isLatest(Visit visit) {
    return startOfLatest == visit.start;
  }
}
