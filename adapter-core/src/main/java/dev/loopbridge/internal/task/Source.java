package dev.loopbridge.internal.task;

/**
 * A subscription or the like, which any thread can cancel in two steps. The first is quick and runs no user
 * code, so that all of an owner's sources can be silenced together, under the loop's lock.
 */
public interface Source {
  /** Ignores further signals, and returns whether it falls to the caller to send the cancel. */
  boolean silence();

  void sendCancel();

  /** Returns a source with nothing to silence. */
  static Source cancelledBy(Runnable cancel) {
    return new Source() {
      @Override
      public boolean silence() {
        return true;
      }

      @Override
      public void sendCancel() {
        cancel.run();
      }
    };
  }

  /** Both steps. */
  default void cancel() {
    if (silence()) {
      sendCancel();
    }
  }
}
