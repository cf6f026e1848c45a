package dev.loopbridge.internal.task;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.loopbridge.internal.scheduler.Unchecked;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A task: a body that runs only while its thread holds the baton of its loop. */
public final class TaskState<T extends @Nullable Object> extends Work<T> {
  /** Where a task is in its life. */
  public enum Phase {
    NEW,
    RUNNING,
    /** Suspended, or ready to resume. */
    WAITING,
    /** Its thread is running the body that it waits for. */
    LENDING,
    ENDED
  }

  /** The depth of a task that no other started. */
  static final int TOP = 1;

  private static final AtomicLong NAMES = new AtomicLong();

  public final Cancellation cancellation = new Cancellation(this);
  public final Suspension suspension = new Suspension(this);

  @GuardedBy("loop.lock")
  private @Nullable String name;

  /** How many tasks started this one, each the next. Written before the task starts. */
  private int depth = TOP;

  // Baton holder only, from the start. Diagnostics peek, and can do with stale values.
  private Phase phase = Phase.NEW;
  private @Nullable Object handle;
  private boolean handsOverValue;
  private @Nullable Callable<T> body;
  private @Nullable Environment environment;
  private @Nullable TaskThread thread;
  private @Nullable Block block;
  private @Nullable Set<Cursor<?>> cursors;
  /** The task whose thread this one runs on, if it has none of its own. */
  private @Nullable TaskState<?> lender;

  public TaskState(
      UnreadOutcomes unread,
      @Nullable String name,
      @Nullable Environment environment,
      Callable<T> body) {
    super(unread);
    this.name = name;
    this.environment = environment;
    this.body = body;
  }

  // ---- Starting

  /** Returns the public face of this task, which {@code factory} makes the first time. */
  public <H> H handle(Function<TaskState<T>, H> factory) {
    if (handle == null) {
      handle = factory.apply(this);
    }
    return Unchecked.cast(handle);
  }

  /** Has the value discarded if nobody reads it. Called before the task starts. */
  public void handOverValue() {
    handsOverValue = true;
  }

  /** Starts this as work of {@code creator}'s owner. */
  public void startUnder(TaskState<?> creator, boolean asDaemon) {
    start(creator, null, asDaemon);
  }

  /** As {@link #startUnder}, for the task of a group or race, wherever its creator is just now. */
  public void startIn(Block home, boolean asDaemon) {

    start(home.task, () -> Block.placeIn(home.task, home), asDaemon);
  }

  /** As {@link #startUnder}, for the task that feeds {@code cursor}, whoever is reading it. */
  @SuppressWarnings("GuardedBy")
  public void startFor(Cursor<?> cursor) {
    start(cursor.opener, cursor::place, false);
  }

  @SuppressWarnings("GuardedBy")
  private void start(TaskState<?> creator, @Nullable Supplier<Node> place, boolean asDaemon) {
    thread = new TaskThread(this, null);
    synchronized (loop.lock) {
      enterTree(creator, place == null ? creator.placeForWork() : place.get());
      inherit(creator, asDaemon);
    }
    thread.turn.fire();
  }

  /** Starts this with no owner. Only a task of a closing loop, as {@code creator}, can do so there. */
  public void startUnowned(@Nullable TaskState<?> creator) {
    thread = new TaskThread(this, null);
    synchronized (loop.lock) {
      enterTreeAtTop(creator);
      setOwner(new Owner(this));
    }
    thread.turn.fire();
  }

  /** Runs this on the current thread until it ends, as the first task of a new loop. */
  public void runAsMain(Runnable onInterrupt) {
    thread = new TaskThread(this, null);
    synchronized (loop.lock) {
      enterTreeAtTop(null);
      setOwner(new Owner(this));
    }
    thread.adoptCurrentThread(onInterrupt);
  }

  @SuppressWarnings("GuardedBy")
  void becomeBodyOf(Scope scope) {
    setOwner(scope); // No other thread knows of this task yet.
  }

  @SuppressWarnings("GuardedBy")
  void startAsBody(@Nullable TaskState<?> parent, @Nullable NestedBuilder nested) {
    thread = new TaskThread(this, parent == null ? null : parent.thread);
    synchronized (loop.lock) {
      if (parent != null) {
        enterTree(parent, parent.placeForWork());
      } else if (nested != null && nested.isInCleanUpOf(loop)) {
        enterTree(nested.awaiter, nested.node);
      } else {
        enterTreeAtTop(loop.isOpen() || !loop.isHeld() ? null : CurrentTask.orNull());
      }
    }
    thread.turn.fire();
  }

  @SuppressWarnings("GuardedBy")
  void runOnThreadOf(TaskState<?> lender, FutureState<?> wait) {
    thread = lender.thread();
    this.lender = lender;
    synchronized (loop.lock) {
      enterTree(lender, lender.placeForWork());
    }
    lender.suspension.lendThread(this, wait);
  }

  @GuardedBy("loop.lock")
  @SuppressWarnings("GuardedBy")
  private void enterTreeAtTop(@Nullable TaskState<?> creator) {
    if (creator != null && creator.loop == loop && !loop.isOpen()) {
      enterTree(creator, creator.placeForWork()); // Nothing escapes a closing loop.
    } else {
      loop.checkOpen(false);
      loop.tree.add(this, loop.tree.root);
    }
  }

  @GuardedBy("loop.lock")
  @SuppressWarnings("GuardedBy")
  private void enterTree(TaskState<?> creator, Node place) {
    loop.checkOpen(true);
    depth = Math.min(creator.depth, Integer.MAX_VALUE - 2) + 1;
    loop.tree.add(this, place);
    creator.cancellation.onNewWork(cancellation);
  }

  /** Returns the node before which to link what this task starts now. */
  @GuardedBy("loop.lock")
  @SuppressWarnings("GuardedBy")
  Node placeForWork() {
    cancellation.onNewWork(null);
    return Block.placeIn(this, block);
  }

  /** Returns where a builder belongs that the task subscribes to in the await that it is in now. */
  public NestedBuilder.Site site(@Nullable Block around) {
    return () ->
        isDone() ? null : new NestedBuilder.Spot(Block.placeIn(this, around), owner(), unread());
  }

  // ---- Running and ending

  void runBody() {
    phase = Phase.RUNNING;
    loop.nextEpoch();
    Callable<T> code = requireNonNull(body);
    body = null; // What it captured lives no longer than its frames need it.
    T value;
    try {
      throwIfCancelled();
      value = code.call();
    } catch (Throwable error) {
      end(null, error);
      return;
    }
    end(value, null);
  }

  void end(@Nullable T value, @Nullable Throwable error) {
    phase = Phase.ENDED;
    thread().onBodyEnd();
    if (cursors != null) {
      Cursor.closeAllWithTask(cursors, loop);
    }
    loop.tree.finishCancels();
    Scope ownScope = ownScope();
    boolean failed = error != null && !PublicTypes.get().isCancelledError(error);
    if (error == null ? !complete(value) : !failed) {
      settleCancelled();
      reportSuppressed(error);
    } else if (error != null) {
      fail(error);
    }
    cancellation.onTaskEnd();
    if (ownScope != null) {
      ownScope.bodyEnded(failed ? error : null);
    }
    Owner owner = owner();
    if (owner != null) {
      owner.onTaskEnd(this);
    }
    Scope toReview;
    synchronized (loop.lock) {
      toReview = ownScope != null ? ownScope : leaveTree();
    }
    unread().review(toReview);
  }

  private @Nullable Scope ownScope() {
    return owner() instanceof Scope scope && scope.body == this ? scope : null;
  }

  @Override
  boolean tracksOutcome() {
    return ownScope() == null; // A scope passes its body's failure on.
  }

  /** A {@code close()} that fails during a cancel would otherwise vanish with the cancel. */
  public void reportSuppressed(@Nullable Throwable cancel) {
    for (Throwable suppressed : cancel == null ? new Throwable[0] : cancel.getSuppressed()) {
      if (!PublicTypes.get().isCancelledError(suppressed) && !(suppressed instanceof AwaitSite)) {
        unread().report(suppressed);
      }
    }
  }

  /** From here on the task keeps only its outcome and its name. */
  @Override
  @GuardedBy("loop.lock")
  @SuppressWarnings("GuardedBy")
  @Nullable
  Scope leaveTree() {
    body = null;
    environment = null;
    thread = null;
    cursors = null;
    lender = null;
    return super.leaveTree();
  }

  @Override
  @SuppressWarnings("GuardedBy")
  protected boolean refusesValue() {
    return cancellation.isPendingLocked();
  }

  @Override
  protected @Nullable Runnable discardOf(Object value) {
    if (handsOverValue) {
      return Discards.of(environment, value);
    }
    // Anyone may hold this task and read its value later, unless a cancel has overruled it.
    return !isSuccess() && cancellation.isPending() ? Discards.of(null, value) : null;
  }

  @Override
  @Nullable
  Throwable failureIfUnread(Object value) {
    return ForgottenAwait.isOne(thread().suspendingCalls() == 0, value)
        ? ForgottenAwait.in("createTask()", value)
        : null;
  }

  // ---- Being cancelled

  public void throwIfCancelled() {
    if (cancellation.take()) {
      throw PublicTypes.get().newCancelledError();
    }
  }

  /** For calls that would otherwise take something without suspending, as they do in asyncio. */
  public void throwIfOwnerCancelled() {
    if (cancellation.isOwnersDue()) {
      throwIfCancelled();
    }
  }

  /** Returns the cancel that is due, if any, which the caller must throw. */
  public @Nullable Error takeCancel() {
    return cancellation.take() ? PublicTypes.get().newCancelledError() : null;
  }

  @Override
  public boolean cancel(Cancel cancel) {
    if (cancel.kind() != Cancel.Kind.BY_OWNER) {
      return cancellation.cancel(cancel);
    }
    boolean pending = !isDone();
    if (pending) {
      Sweep.cancel(loop, List.of(this));
    }
    return pending;
  }

  /** Cancels a task that the end of {@code run} finds, unless something else is going to. */
  public void cancelAsLeftover() {
    boolean spared;
    synchronized (loop.lock) {
      spared = cancellation.isByOwner() || owner() instanceof Scope;
    }
    if (!spared) {
      cancel();
    }
  }

  @Override
  @GuardedBy("loop.lock")
  @SuppressWarnings("GuardedBy")
  public boolean cancelByOwner(Sweep sweep) {
    return cancellation.markByOwner(sweep);
  }

  /** The body of a scope is cancelled by the task that waits for it, and owns its own work. */
  @Override
  @GuardedBy("loop.lock")
  public boolean abandon(Sweep sweep, boolean begunByBlock) {
    Owner owner = owner();
    return owner != null && owner.body != this && markAbandoned();
  }

  @Override
  public void finishCancel() {
    cancellation.finishOwnersCancel();
  }

  // ---- For the rest of the library

  /** Returns whether the caller is this task's own coroutine. Quicker than {@link CurrentTask}. */
  public boolean isCaller() {
    TaskThread own = thread;
    return own != null
        && own.thread() == Thread.currentThread()
        && own.task() == this
        && own.isInCoroutine();
  }

  public @Nullable Environment environment() {
    return environment;
  }

  /** For a task that has started and not ended. */
  public TaskThread thread() {
    return requireNonNull(thread);
  }

  /** Returns the innermost block that is open. */
  public @Nullable Block block() {
    return block;
  }

  /** Returns the block around {@code inner}. */
  @Nullable
  Block enter(Block inner) {
    Block outer = block;
    block = inner;
    return outer;
  }

  void leave(Block inner) {
    block = inner.outer;
  }

  /** Returns the cursors to close when this task ends. */
  Set<Cursor<?>> cursors() {
    if (cursors == null) {
      cursors = new LinkedHashSet<>();
    }
    return cursors;
  }

  @Nullable
  TaskState<?> lender() {
    return lender;
  }

  int depth() {
    return depth;
  }

  void setPhase(Phase next) {
    phase = next;
  }

  @Override
  public boolean needs(TaskState<?> task) {
    return task.loop == loop && suspension.leadsTo(task);
  }

  public Phase phase() {
    return phase;
  }

  /** Returns the thread that the task's stack is on, if any. Perhaps stale. */
  public @Nullable Thread javaThread() {
    TaskThread own = thread;
    return own == null || own.task() != this ? null : own.thread();
  }

  /** Returns the task's name. Most tasks are never asked, so they are numbered only then. */
  public String name() {
    synchronized (loop.lock) {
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
