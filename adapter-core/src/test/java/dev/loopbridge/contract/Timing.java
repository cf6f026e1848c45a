package dev.loopbridge.contract;

import dev.loopbridge.EventLoop;

/** When, and on which thread, a {@link Source} signals. Each takes its own path through a bridge. */
public enum Timing {
  /** Inside {@code subscribe} and {@code request}. */
  READY,
  /** From a callback of the awaiting task's loop, once that task has suspended. */
  LATER_ON_THE_LOOP,
  /** From another thread, once the awaiting task has suspended. */
  LATER_ON_ANOTHER_THREAD,
  /** From another thread, while the awaiting task is on its way to suspending. */
  RACING;

  /** Gives {@code source} this timing. Call it on the loop that will await the source. */
  public Source apply(Source source) {
    EventLoop loop = EventLoop.current();
    return switch (this) {
      case READY -> source;
      case LATER_ON_THE_LOOP -> source.on(loop);
      case LATER_ON_ANOTHER_THREAD -> source.on(run -> loop.execute(() -> Steps.startThread(run)));
      case RACING -> source.on(Steps::startThread);
    };
  }
}
