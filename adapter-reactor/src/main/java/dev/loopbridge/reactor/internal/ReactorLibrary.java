package dev.loopbridge.reactor.internal;

import dev.loopbridge.internal.scheduler.Library;
import reactor.core.Exceptions;
import reactor.core.publisher.Hooks;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Tells the core, which cannot import Reactor, what it needs to know of it. */
public final class ReactorLibrary implements Library {
  static {
    BlockRefusal.install();
  }

  /**
   * A task's thread may wait for our own work, though Reactor has been told that it must not block.
   */
  @Override
  public boolean isNonBlockingThread() {
    return !BlockRefusal.appliesToCaller() && Schedulers.isInNonBlockingThread();
  }

  @Override
  public Runnable onSchedule(Runnable work) {
    return Schedulers.onSchedule(work);
  }

  @Override
  public boolean propagatesThreadLocals() {
    try {
      return Hooks.isAutomaticContextPropagationEnabled();
    } catch (NoSuchMethodError beforeReactorHadIt) {
      return false;
    }
  }

  @Override
  public boolean isOneValuePublisher(Object value) {
    return value instanceof Mono;
  }

  @Override
  public boolean isComposite(Throwable error) {
    return Exceptions.isMultiple(error);
  }
}
