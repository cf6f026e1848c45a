package dev.loopbridge.reactor.internal;

import dev.loopbridge.internal.kernel.NonBlockingThreads;
import reactor.core.scheduler.Schedulers;

/** Tells the core, which cannot import Reactor, where {@code run} must refuse to block. */
public final class ReactorThreads implements NonBlockingThreads {
  @Override
  public boolean includesCurrentThread() {
    return Schedulers.isInNonBlockingThread();
  }
}
