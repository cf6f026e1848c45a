package dev.loopbridge.internal.task;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.loopbridge.CancelledError;
import dev.loopbridge.internal.scheduler.Stacks;
import dev.loopbridge.internal.scheduler.Unchecked;
import java.util.ArrayList;
import java.util.Collections;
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

  @GuardedBy("loop.tree")
  private @Nullable String name;

  // One more than the depth of the task that started this one. Written before the start.
  private int depth = TOP;

  // Baton holder only, from the start. Diagnostics accept stale values.
  private Phase phase = Phase.NEW;
  private @Nullable Object handle;
  private boolean discardsUnreadValue;
  private @Nullable Callable<T> body;
  private @Nullable Environment environment;
  private @Nullable TaskThread thread;
  private @Nullable Block block;
  /** What closes the iterators that the task has open, oldest first. Any thread may close one. */
  private @Nullable Set<Runnable> atEnd;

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

  /** Returns the public object for this task, which {@code factory} makes the first time. */
  public <H> H handle(Function<TaskState<T>, H> factory) {
    if (handle == null) {
      handle = factory.apply(this);
    }
    return Unchecked.cast(handle);
  }

  /** Has the value discarded if nobody reads it. Called before the task starts. */
  public void discardValueIfUnread() {
    discardsUnreadValue = true;
  }

  /** Starts this as work of {@code creator}'s owner. */
  public void startUnder(TaskState<?> creator, boolean asDaemon) {
    start(new TaskThread(this, null), creator, null, asDaemon);
  }

  /** As {@link #startUnder}, for the child of a group, wherever the group's task is just now. */
  public void startIn(Block group) {
    startAt(group.task, () -> Block.positionIn(group.task, group));
  }

  /** As {@link #startUnder}, before the node that {@code position} finds under the loop's lock. */
  void startAt(TaskState<?> creator, Supplier<Node> position) {
    start(new TaskThread(this, null), creator, position, false);
  }

  /** As {@link #startUnder}, from a thread other than the creator's. */
  public void startOnBehalfOf(TaskState<?> creator) {
    start(new TaskThread(this, creator.thread), creator, null, false);
  }

  private void start(
      TaskThread own, TaskState<?> creator, @Nullable Supplier<Node> position, boolean asDaemon) {
    thread = own;
    synchronized (loop.tree) {
      enterTreeUnder(creator, position == null ? creator.positionForNewWork() : position.get());
      inheritOwner(creator, asDaemon);
    }
    own.turn.fire();
  }

  /** Starts this under no owner. A closing loop refuses it, unless {@code creator} is cleaning up. */
  public void startUnowned(@Nullable TaskState<?> creator) {
    TaskThread own = new TaskThread(this, null);
    enterTreeAsOwner(own, creator);
    own.turn.fire();
  }

  /** Runs this on the current thread until it ends, as the first task of a new loop. */
  public void runAsMain(Runnable onInterrupt) {
    TaskThread own = new TaskThread(this, null);
    enterTreeAsOwner(own, null);
    own.adoptCurrentThread(onInterrupt);
  }

  /** Runs this to its end on the thread of {@code caller}, which counts as awaiting {@code wait}. */
  public void runOnThreadOf(TaskState<?> caller, FutureState<?> wait) {
    thread = caller.thread();
    lender = caller;
    synchronized (loop.tree) {
      enterTreeUnder(caller, caller.positionForNewWork());
      inheritOwner(caller, false);
    }
    caller.suspension.lendThread(this, wait);
  }

  private void enterTreeAsOwner(TaskThread own, @Nullable TaskState<?> creator) {
    thread = own;
    synchronized (loop.tree) {
      if (creator != null && creator.loop == loop && !loop.isOpen()) {
        enterTreeUnder(creator, creator.positionForNewWork()); // Nothing escapes a closing loop.
      } else {
        loop.checkOpen(false);
        enterTree(loop.tree.root);
      }
      if (owner() == null) {
        setOwner(new Owner(this));
      }
    }
  }

  @GuardedBy("loop.tree")
  private void enterTreeUnder(TaskState<?> creator, Node successor) {
    loop.checkOpen(true);
    depth = Math.min(creator.depth, Integer.MAX_VALUE - 2) + 1;
    enterTree(successor);
    creator.cancellation.onNewWork(cancellation);
  }

  /** Returns the node before which to link what this task starts now. The caller has the lock. */
  Node positionForNewWork() {
    cancellation.onNewWork(null);
    return Block.positionIn(this, block);
  }

  // ---- Running and ending

  /** Returns the body, for the caller to run and then {@link #end}. Throws a cancel that is due. */
  Callable<T> begin() {
    phase = Phase.RUNNING;
    loop.nextEpoch();
    Callable<T> code = requireNonNull(body);
    body = null; // What it captured lives no longer than its frames need it.
    cancellation.throwIfDue();
    return code;
  }

  void runAsBorrower() {
    T value;
    try {
      value = begin().call();
    } catch (Throwable error) {
      end(null, error);
      return;
    }
    end(value, null);
  }

  void end(@Nullable T value, @Nullable Throwable error) {
    phase = Phase.ENDED;
    thread().onBodyEnd();
    closeIterators();
    loop.marked.wakeAll();
    Scope ownScope = ownScope();
    boolean failed = error != null && !(error instanceof CancelledError);
    boolean succeeded = error == null && complete(value);
    if (error != null && failed) {
      fail(error);
    } else if (!succeeded) {
      settleCancelled();
      reportSuppressed(error);
    }
    cancellation.onTaskEnd();
    if (ownScope != null) {
      ownScope.onBodyEnd(failed ? error : null);
    }
    Owner owner = owner();
    if (owner != null) {
      owner.onTaskEnd(this);
    }
    Scope toReview;
    synchronized (loop.tree) {
      toReview = ownScope != null ? ownScope : leaveTree();
    }
    unread().review(toReview);
  }

  /** Returns a set that the loop's lock guards. */
  Set<Runnable> atEnd() {
    if (atEnd == null) {
      atEnd = new LinkedHashSet<>();
    }
    return atEnd;
  }

  /** Closes them newest first, as try-with-resources would. */
  private void closeIterators() {
    if (atEnd != null) {
      List<Runnable> open;
      synchronized (loop.tree) {
        open = new ArrayList<>(atEnd);
      }
      Collections.reverse(open);
      open.forEach(Runnable::run);
    }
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
      if (!(suppressed instanceof CancelledError) && !(suppressed instanceof AwaitSite)) {
        unread().report(suppressed);
      }
    }
  }

  @Override
  void forgetAllButOutcome() {
    body = null;
    environment = null;
    thread = null;
    lender = null;
    atEnd = null;
  }

  @Override
  protected boolean refusesValue() {
    return cancellation.mustThrow();
  }

  @Override
  protected @Nullable Runnable discardOf(Object value) {
    if (discardsUnreadValue) {
      return Discards.of(environment, value);
    }
    // Anyone may read the value later. Only a permit that a cancel has overruled is given back.
    return !isSuccess() && cancellation.mustThrow() ? Discards.of(null, value) : null;
  }

  @Override
  @Nullable
  Throwable failureIfUnread(Object value) {
    return ForgottenAwait.isOne(thread().suspendingCalls() == 0, value)
        ? ForgottenAwait.in("createTask()", value)
        : null;
  }

  // ---- Being cancelled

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

  /** Cancels a task that the end of {@code run} finds, unless its owner has or is going to. */
  public void cancelAsLeftover() {
    if (!cancellation.wasCancelledByOwner() && !(owner() instanceof Scope)) {
      cancel();
    }
  }

  @Override
  public boolean cancelByOwner(Sweep sweep) {
    return cancellation.markByOwner(sweep);
  }

  /** An owner's body is not abandoned. The task that waits for it cancels it instead. */
  @Override
  @GuardedBy("loop.tree")
  public boolean abandon(Sweep sweep, boolean begunByBlock) {
    Owner owner = owner();
    return owner != null && owner.body != this && markAbandoned();
  }

  @Override
  public void finishCancel() {
    cancellation.wakeForOwnerCancel();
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

  /** Makes {@code inner} the innermost block, and returns the one that was. */
  @Nullable
  Block enter(Block inner) {
    Block outer = block;
    block = inner;
    return outer;
  }

  void leave(Block inner) {
    block = inner.outer;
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

  /** Returns the task's stack as a log shows it, from any thread. Perhaps stale. */
  public String formatStack(String indent) {
    TaskThread own = thread;
    Thread running = own == null || own.task() != this ? null : own.thread();
    return running == null ? "" : Stacks.format(running, phase == Phase.WAITING, indent);
  }

  /** Returns the task's name. Most tasks are never asked, so they are numbered only then. */
  public String name() {
    synchronized (loop.tree) {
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
