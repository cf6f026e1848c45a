package dev.loopbridge.internal.task;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.loopbridge.internal.scheduler.Headroom;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/**
 * A stretch of one task's code that can be cancelled apart from the rest, or cannot be cancelled at
 * all: the inside of a timeout, a task group, a race or {@code uncancellable}. What the task starts
 * meanwhile lies inside the block in the tree. Only the task opens and closes its blocks.
 */
public final class Block implements Member {
  final TaskState<?> task;
  final @Nullable Block outer;
  private final Loop loop;
  private final Node node = new Node(this);
  private final boolean uncancellable;
  private final Cancellation.Since since;

  @GuardedBy("loop.lock")
  private boolean closed;

  // The baton holder writes; the watchdog reads.
  private volatile long deadline = Long.MAX_VALUE;

  private Block(TaskState<?> task, boolean uncancellable) {
    this.task = task;
    this.loop = task.loop;
    this.uncancellable = uncancellable;
    this.since = task.cancellation.fromNowOn();
    this.outer = task.enter(this);
  }

  /** Opens a block, which {@code task} must {@link #close}. */
  public static Block open(TaskState<?> task) {
    return new Block(task, false);
  }

  /** Runs {@code body} in {@code task}, out of reach of any cancel from outside. */
  public static <T extends @Nullable Object> T uncancellable(TaskState<?> task, Callable<T> body)
      throws Exception {
    Headroom.ensure();
    Block block = new Block(task, true);
    task.cancellation.mask();
    boolean throwsCancel = false;
    try {
      return body.call();
    } catch (Error error) {
      throwsCancel = PublicTypes.get().isCancelledError(error); // From work that began outside.
      throw error;
    } finally {
      task.cancellation.unmask(block.node);
      block.leave();
      if (throwsCancel) {
        task.cancellation.takeIfSharedWithWork(true);
      }
    }
  }

  boolean isUncancellable() {
    return uncancellable;
  }

  /** Tells the watchdog when a timer is sure to cancel this block. */
  public void setCertainDeadline(long time) {
    deadline = time;
  }

  boolean isPastDeadline() {
    return deadline < loop.clock.now();
  }

  /** Cancels the task as far as the end of this block, and abandons what the block has started. */
  public void cancel() {
    deadline = Long.MAX_VALUE;
    since.cancel();
    Sweep.abandonInside(loop, node);
  }

  /** Returns whether this block has been cancelled. */
  public boolean isCancelled() {
    return since.hasCancelled();
  }

  /** Returns whether an owner's cancel is due, or was thrown inside this block. */
  public boolean isCancelledByOwner() {
    return since.isByOwner();
  }

  public boolean hasThrownOwnersCancel() {
    return since.hasThrownOwners();
  }

  /** After {@link #close}: whether the block was cancelled, and nobody else has cancelled the task. */
  public boolean absorbsCancel() {
    return since.isOnlyOwn();
  }

  /** Withdraws the block's cancel, and waits for the builders that were cancelled inside it. */
  public void close() {
    close(false);
  }

  /** As {@link #close}, but also waits for every task inside that an owner has cancelled. */
  public void closeAfterCancelledTasks() {
    close(true);
  }

  private void close(boolean tasksToo) {
    deadline = Long.MAX_VALUE;
    since.withdraw();
    for (List<Work<?>> left = leaveUnless(tasksToo); !left.isEmpty(); ) {
      left.forEach(task.suspension::awaitCleanUp);
      left = leaveUnless(tasksToo);
    }
  }

  /** Closes the block, unless work inside is cleaning up, which it returns. */
  private List<Work<?>> leaveUnless(boolean tasksToo) {
    synchronized (loop.lock) {
      List<Work<?>> left = List.of();
      Node end = node.after();
      for (Node at = node.next(); at != end; ) {
        boolean waits = at.member instanceof NestedBuilder.CleanUp
            || (tasksToo && at.member instanceof TaskState<?> t && t.cancellation.isByOwner());
        if (waits && at.member instanceof Work<?> work && !work.isDone()) {
          left = left.isEmpty() ? new ArrayList<>() : left;
          left.add(work);
        }
        at = at.member instanceof TaskState ? at.after() : at.next();
      }
      if (left.isEmpty()) {
        leave();
      }
      return left;
    }
  }

  private void leave() {
    synchronized (loop.lock) {
      closed = true;
      node.unlink();
    }
    task.leave(this);
  }

  /** Returns the node before which to link what {@code task} starts in {@code innermost}. */
  @SuppressWarnings("GuardedBy")
  static Node placeIn(TaskState<?> task, @Nullable Block innermost) {
    Block block = innermost;
    while (block != null && block.closed) {
      block = block.outer;
    }
    // Most blocks start nothing, so each enters the tree only when it does.
    Block linked = block;
    while (linked != null && !linked.node.isLinked()) {
      linked = linked.outer;
    }
    Node around = (linked == null ? task.node : linked.node).end();
    Node first = around;
    for (Block fresh = block; fresh != linked && fresh != null; fresh = fresh.outer) {
      fresh.node.linkBefore(first);
      fresh.node.closeBefore(around);
      first = fresh.node;
    }
    return block == null ? around : block.node.end();
  }

  @Override
  public boolean cancelByOwner(Sweep sweep) {
    return !uncancellable;
  }

  @Override
  public boolean abandon(Sweep sweep, boolean begunByBlock) {
    return !uncancellable || !begunByBlock;
  }
}
