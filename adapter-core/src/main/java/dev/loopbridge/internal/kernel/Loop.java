package dev.loopbridge.internal.kernel;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadFactory;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** An event loop: a baton, the work that lives on it, and its life cycle. */
public final class Loop implements Role {
  private enum Phase {
    OPEN,
    /** Takes nothing new, except what its own tasks need to clean up. */
    CLOSING,
    ENDED
  }

  public final Model model;
  public final Clock clock;
  /** For failures that belong to no subscription, or to the one that has this loop to itself. */
  public final Ledger ledger;

  final Baton baton = new Baton(this);
  /** The live work, and the loop's lock. */
  final Ring ring = new Ring(this);

  final @Nullable ClassLoader classLoader = Thread.currentThread().getContextClassLoader();
  private final ThreadFactory threads;

  volatile @Nullable Consumer<Throwable> exceptionHandler;

  // Written under the loop's lock.
  private volatile Phase phase = Phase.OPEN;
  // Under the loop's lock.
  /** For each, whether a clean-up made it, so that closing must leave it until the end. */
  private @Nullable Map<Cell<?>, Boolean> promises;

  private boolean cancelsPromises;
  private @Nullable CountDownLatch closed;
  private @Nullable Object handle;

  /**
   * Creates an idle loop. Given {@code dropped}, it serves one subscription, and reports there the
   * failures that nobody retrieved when its last task ends.
   */
  public Loop(
      Model model, Clock clock, ThreadFactory threads, @Nullable Consumer<Throwable> dropped) {
    this.model = model;
    this.clock = clock;
    this.threads = threads;
    this.ledger = new Ledger(this, dropped);
  }

  /** Returns the loop of the calling coroutine or loop callback. */
  public static Loop require(String call) {
    return Role.CURRENT.get() instanceof Loop loop ? loop : Fiber.require(call).loop;
  }

  /** As {@link #require}, but also in an operator that runs on the thread of a task. */
  public static Loop current(String call) {
    Fiber<?> fiber = Fiber.current();
    return fiber != null ? fiber.loop : require(call);
  }

  /** Returns the public face of this loop, which {@code factory} makes the first time. */
  public <H> H handle(Function<Loop, H> factory) {
    synchronized (ring) {
      if (handle == null) {
        handle = factory.apply(this);
      }
      return Unchecked.cast(handle);
    }
  }

  public void setExceptionHandler(Consumer<Throwable> handler) {
    exceptionHandler = handler;
  }

  /** Returns whether the current thread holds the baton. */
  public boolean isHeld() {
    return baton.isHeld();
  }

  /** Queues {@code action} for the next turn. */
  public Call submit(Place place, Runnable action) {
    Call call = new Call(place, action);
    baton.submit(call);
    return call;
  }

  /** Runs {@code action} now if the current thread may, and queues it otherwise. */
  public void runOrSubmit(Place place, Runnable action) {
    if (baton.isHeldAt(place)) {
      action.run();
    } else {
      submit(place, action);
    }
  }

  /** Queues {@code action} for the first turn that starts at or after {@code deadline}. */
  public Call schedule(long deadline, Place place, Runnable action) {
    Call timer = new Call(place, action, this, deadline);
    runOrSubmit(Place.ANYWHERE, () -> baton.timers().add(timer));
    return timer;
  }

  /** Runs {@code hook} between this turn and the next. Baton holder only. */
  public void afterTurn(Runnable hook) {
    baton.afterTurn(hook);
  }

  /** Returns the tasks that have not ended, oldest first. */
  public List<Fiber<?>> liveFibers() {
    return ring.liveFibers();
  }

  /** Returns a cell that {@link #close} will cancel. The loop does not keep it alive. */
  public <T extends @Nullable Object> Cell<T> newPromise() {
    Fiber<?> caller = Fiber.current();
    Fiber<?> creator = caller != null && caller.loop == this ? caller : null;
    Cell<T> promise = new Cell<>(this, creator != null ? creator.ledger() : ledger);
    synchronized (ring) {
      checkOpen(isHeld());
      if (promises == null) {
        promises = new WeakHashMap<>();
      }
      promises.put(promise, !isOpen() || (creator != null && creator.isUnwinding()));
    }
    return promise;
  }

  /** Refuses new work on a closed loop, and on a closing one unless it is part of a clean-up. */
  public void checkOpen(boolean cleanUp) {
    if (phase == Phase.ENDED || (phase == Phase.CLOSING && !cleanUp)) {
      throw new RejectedExecutionException("The event loop is closed.");
    }
  }

  boolean isOpen() {
    return phase == Phase.OPEN;
  }

  boolean hasEnded() {
    return phase == Phase.ENDED;
  }

  /** Starts closing, unless that is under way: cancels all work and, if asked, all promises. */
  public void close(boolean cancelPromises) {
    synchronized (ring) {
      if (phase != Phase.OPEN) {
        return;
      }
      phase = Phase.CLOSING;
      cancelsPromises = cancelPromises;
    }
    ring.abortAll();
    submit(Place.LOOP_THREAD, () -> {
      cancelPromises();
      endIfDrained();
    });
  }

  /** Returns a latch that opens once the loop has closed and has run its last callback. */
  public CountDownLatch closed() {
    synchronized (ring) {
      if (closed == null) {
        closed = new CountDownLatch(1);
      }
      return closed;
    }
  }

  /** Baton holder only. */
  void endIfDrained() {
    if (phase != Phase.CLOSING) {
      return;
    }
    synchronized (ring) {
      if (!ring.isEmpty()) {
        return;
      }
      phase = Phase.ENDED;
    }
    baton.timers().clear();
    cancelPromises();
    ledger.close();
    baton.whenIdle(closed());
  }

  private void cancelPromises() {
    List<Cell<?>> due = new ArrayList<>();
    synchronized (ring) {
      if (cancelsPromises && promises != null) {
        promises.forEach((promise, forCleanUp) -> {
          if (!forCleanUp || hasEnded()) {
            due.add(promise);
          }
        });
      }
    }
    due.forEach(Cell::cancel);
  }

  Thread newThread(Runnable body, @Nullable ClassLoader loader) {
    Thread thread = threads.newThread(body);
    thread.setContextClassLoader(loader);
    return thread;
  }
}
