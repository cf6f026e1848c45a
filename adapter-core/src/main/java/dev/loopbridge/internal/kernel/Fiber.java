package dev.loopbridge.internal.kernel;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A task: a body on a thread of its own, which runs only while it holds its loop's baton. */
public final class Fiber<T extends @Nullable Object> extends Cancellable<T>
    implements Role, Runnable {
  private static final int CHECKPOINTS_PER_TURN = 256;
  private static final AtomicLong NAMES = new AtomicLong();

  final TaskThread own = new TaskThread();
  private final Watcher turn = new Watcher(this);

  // Written before the task starts.
  /** The bridge's own: Reactor's Context. */
  public @Nullable Object context;
  /** The public face of this task. That of a scope's body is made when the body asks for it. */
  public @Nullable Object handle;

  /** Takes the task's value if nobody reads it. */
  public @Nullable Consumer<Object> discarder;

  /** The scope whose body this is, if any. */
  @Nullable
  Scope scope;

  // Under the loop's lock.
  private @Nullable String name;
  Ring.@Nullable Node end;
  long serial;
  /** Whether what this task leaves running is to be cancelled. */
  private boolean doomed;

  // Baton holder only. A task dump peeks, and can do with stale values.
  private @Nullable Callable<T> body;

  boolean suspended;
  long awaitingSince;
  /** How deep the thread is in code that is not the coroutine's: operators, hooks, other steps. */
  private int outside;

  /** Whether the task is subscribing to a source, or requesting from one. */
  public boolean pulling;

  private int checkpoints;
  private boolean awaitedByTask;

  // Written by the baton holder, under the loop's lock.
  private boolean protectsWork;
  private boolean ownsDaemons;

  // The watchdog's alone.
  boolean stallLogged;

  public Fiber(Ledger ledger, @Nullable String name, Callable<T> body) {
    super(ledger);
    this.name = name;
    this.body = body;
  }

  /** Returns the calling coroutine's task, or throws an error that names {@code call}. */
  public static Fiber<?> require(String call) {
    Headroom.ensure();
    Role role = CURRENT.get();
    if (role instanceof Fiber<?> fiber && fiber.outside == 0) {
      return fiber;
    }
    throw Misuse.outsideCoroutine(call, role);
  }

  /** Returns the task whose thread this is, even if operators are running on it just now. */
  public static @Nullable Fiber<?> current() {
    return CURRENT.get() instanceof Fiber<?> fiber && !fiber.suspended && !fiber.isDone()
        ? fiber
        : null;
  }

  /** Returns whether the caller is this task's own coroutine. Quicker than {@link #require}. */
  public boolean isCaller() {
    return own.thread == Thread.currentThread() && outside == 0;
  }

  /** Runs code in which the current task, if there is one, must not suspend. */
  public static void runOutside(Runnable code) {
    if (CURRENT.get() instanceof Fiber<?> fiber) {
      fiber.stepOutside();
      try {
        code.run();
      } finally {
        fiber.stepInside();
      }
    } else {
      code.run();
    }
  }

  public void stepOutside() {
    outside++;
  }

  public void stepInside() {
    outside--;
  }

  /** Starts this as work of {@code creator}'s owner. */
  public void startUnder(Fiber<?> creator, boolean asDaemon) {
    context = creator.context;
    daemon = asDaemon;
    loop.ring.admit(this, creator, true);
    queueFirstTurn();
  }

  /** Starts this with no owner, but with the Context of {@code creator}, if it has one. */
  public void startUnowned(@Nullable Fiber<?> creator) {
    context = creator == null ? null : creator.context;
    owner = this;
    loop.ring.admit(this, creator, false);
    queueFirstTurn();
  }

  void queueFirstTurn() {
    turn.fire();
  }

  /** Under the loop's lock: passes on to new work what it inherits from this task. */
  void adopt(Work<?> work) {
    if (work.owner == null && owner != null) {
      work.owner = owner;
      work.daemon |= daemon;
      owner.ownsDaemons |= work.daemon;
    }
    protectsWork |= isUnwinding();
    work.protector = isUnwinding() ? this : protector;
    if (work instanceof Fiber<?> child) {
      child.doomed = doomed;
      if (isMarkDue()) {
        child.markDue();
      }
    }
  }

  /** Under the loop's lock: makes a shielded task the owner of what it started. */
  void becomeOwner() {
    daemon = false;
    ownsDaemons = true;
    doomed &= isMarked();
  }

  /** Called by the holder. Returns false, leaving it the baton, if no thread can be had. */
  boolean receiveBaton() {
    try {
      own.wakeOrStart(loop, this);
      return true;
    } catch (Throwable cannotStart) {
      own.thread = null;
      loop.baton.append(new Call(Place.CALLBACK_THREAD, () -> end(null, cannotStart)));
      return false;
    }
  }

  @Override
  public void run() {
    CURRENT.set(this);
    loop.baton.take(Place.LOOP_THREAD);
    T value;
    try {
      throwIfCancelled();
      value = requireNonNull(body).call();
    } catch (Throwable error) {
      exit(null, error);
      return;
    }
    exit(value, null);
  }

  private void exit(@Nullable T value, @Nullable Throwable error) {
    outside = 1;
    Thread.interrupted(); // The subscriber's code is about to run on this thread.
    try {
      end(value, error);
    } finally {
      own.thread = null;
      loop.baton.pass(null);
    }
  }

  private void end(@Nullable T value, @Nullable Throwable error) {
    body = null;
    closeCursors();
    loop.ring.sweep();
    if (error == null) {
      if (!complete(value)) {
        settleCancelled();
      }
    } else if (loop.model.isCancelledError(error)) {
      settleCancelled();
      reportSuppressed(error);
    } else {
      fail(error);
    }
    cancelLeftovers();
    if (scope != null) {
      scope.bodyEnded();
    }
    ledger().review(scope != null ? scope : loop.ring.remove(this));
  }

  /** A {@code close()} that fails during a cancel would otherwise vanish with the cancel. */
  private void reportSuppressed(Throwable cancel) {
    for (Throwable suppressed : cancel.getSuppressed()) {
      if (!loop.model.isCancelledError(suppressed) && !(suppressed instanceof AwaitSite)) {
        ledger().report(suppressed);
      }
    }
  }

  private void cancelLeftovers() {
    Fiber<?> body = owner;
    if (protectsWork && isDoomed()) {
      loop.ring.abort(this, work -> work != this);
    } else if (body != null && body.ownsDaemons && body.isDone()) {
      loop.ring.abort(this, work -> work != this && work.daemon && work.owner == body);
    }
  }

  private boolean isDoomed() {
    synchronized (loop.ring) {
      return doomed;
    }
  }

  /** Suspends until {@code cell} is done, and reads it. A cancel passes to the cell. */
  public <V extends @Nullable Object> V await(Cell<V> cell) {
    if (cell.isDone()) {
      return cell.get();
    }
    beginAwait(cell);
    // No frame that is on the stack here may branch afterwards. When a million tasks suspend before
    // any resumes, the JIT has seen no such branch taken, and each task would be deoptimised.
    suspend();
    return endAwait(cell);
  }

  private void beginAwait(Cell<?> cell) {
    refuseSelf(cell);
    if (cell instanceof Fiber<?> task && task.loop == loop) {
      task.awaitedByTask = true;
    }
    awaited = cell;
    awaitingSince = loop.clock.now();
    cell.add(turn);
    passOnEarlyCancel(cell);
  }

  private <V extends @Nullable Object> V endAwait(Cell<V> cell) {
    awaited = null;
    boolean cancelled = takeCancel(cell.endedInCancel());
    if (!cancelled) {
      cell.markRead();
    }
    turn.release();
    turn.cell = null;
    if (cancelled && cell.ledger == null) {
      cell.abandon(ledger());
    }
    if (cancelled || cell.isCancelled()) {
      throw loop.model.newCancelledError();
    }
    return cell.get();
  }

  /** Suspends until the turn after {@code cell} is done. Neither reads it nor cancels it. */
  public void awaitDone(Cell<?> cell) {
    Signal done = new Signal(this, cell.describe());
    Watcher watcher = cell.hold(this, done::fire);
    try {
      await(done);
    } finally {
      watcher.remove();
    }
  }

  /** Waits for {@code cell} whatever happens, and returns a cancel to throw afterwards, if any. */
  public @Nullable Error awaitDoneDespiteCancels(Cell<?> cell) {
    Error cancel = null;
    while (!cell.isDone()) {
      try {
        awaitDone(cell);
      } catch (Error error) {
        if (!loop.model.isCancelledError(error)) {
          throw error;
        }
        cancel = error;
      }
    }
    return cancel;
  }

  /** Throws if waiting for {@code cell} would be waiting for this very task. */
  public void refuseSelf(Cell<?> cell) {
    if (cell.needs(this)) {
      throw Misuse.awaitsItself(this, cell);
    }
  }

  @Override
  public boolean needs(Fiber<?> task) {
    // Only a task that is itself awaited can close a circle, so most chains are never walked.
    Cell<?> link = this;
    while (link != task
        && task.awaitedByTask
        && link instanceof Fiber<?> next
        && next.loop == task.loop) {
      link = next.awaited;
    }
    return link == task;
  }

  /** Lets all that is ready run first. */
  public void yieldTurn() {
    turn.fire();
    suspend();
    throwIfCancelled();
  }

  /** Throws a cancel that is due, and now and then yields: for calls that may never suspend. */
  public void checkpoint() {
    checkpointWithoutYield();
    yieldIfOverdue();
  }

  /** For calls that must not suspend. The next await, even of a done future, yields for them. */
  public void checkpointWithoutYield() {
    checkpoints++;
    throwIfCancelled();
  }

  public void yieldIfOverdue() {
    if (checkpoints > CHECKPOINTS_PER_TURN) {
      Headroom.ensure();
      loop.baton.shareCarrier();
      yieldTurn();
    }
  }

  public void throwIfCancelled() {
    if (takeCancel()) {
      throw loop.model.newCancelledError();
    }
  }

  private void suspend() {
    suspended = true;
    outside++;
    if (!loop.baton.pass(this)) {
      own.awaitBaton();
      loop.baton.take(Place.LOOP_THREAD);
    }
    outside--;
    checkpoints = 0;
    suspended = false;
  }

  @Override
  public boolean cancel(Cancel cancel) {
    return cancel.byOwner() ? loop.ring.abortOnly(this) : cancelPlainly(cancel);
  }

  /** Cancels this task and what it started, on their owner's behalf. */
  public void cancelWithWork() {
    loop.ring.abort(this, work -> true);
  }

  @Override
  void repeatOwnersCancel() {
    if (isDoomed()) {
      cancelWithWork();
    } else {
      cancel(Cancel.BY_OWNER);
    }
  }

  @Override
  boolean doom(List<Source> claimed) {
    if (!doomed) {
      forgetSeenMark(); // It came from somebody else, such as a race that this task lost.
    }
    doomed = true;
    if (scope != null) {
      scope.cancelled = true;
    }
    return mark(claimed);
  }

  @Override
  protected @Nullable Consumer<Object> discarder() {
    return discarder;
  }

  /** Returns the task's name. Most tasks are never asked, so they are numbered only then. */
  public String name() {
    synchronized (loop.ring) {
      if (name == null) {
        name = "Task-" + NAMES.incrementAndGet();
      }
      return name;
    }
  }

  @Override
  public String describe() {
    return "task \"" + name() + "\"";
  }
}
