package dev.loopbridge.internal.task;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.loopbridge.CancelledError;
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
  public final Cancellation.OfBlock cancellation;

  @GuardedBy("loop.tree")
  private boolean closed;

  // The baton holder writes; the watchdog reads.
  private volatile long deadline = Long.MAX_VALUE;

  private Block(TaskState<?> task, boolean uncancellable) {
    this.task = task;
    this.loop = task.loop;
    this.uncancellable = uncancellable;
    this.cancellation = task.cancellation.new OfBlock();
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
    task.cancellation.enterUncancellable();
    boolean throwsCancel = false;
    try {
      return body.call();
    } catch (CancelledError ofWorkBegunOutside) {
      throwsCancel = true;
      throw ofWorkBegunOutside;
    } finally {
      task.cancellation.leaveUncancellable(block.node);
      block.leave();
      if (throwsCancel) {
        task.cancellation.takeIfSharedWithWork(/* workMayBeSource= */ true);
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
    cancellation.cancel();
    Sweep.abandonInside(loop, node);
  }

  /** Withdraws the block's cancel, and waits for the nested builders that were cancelled inside it. */
  public void close() {
    close(false);
  }

  /** As {@link #close}, but also waits for every task inside that an owner has cancelled. */
  public void closeAfterCancelledTasks() {
    close(true);
  }

  private void close(boolean tasksToo) {
    deadline = Long.MAX_VALUE;
    cancellation.withdraw();
    for (List<Work<?>> left = leaveUnlessCleaningUp(tasksToo); !left.isEmpty(); ) {
      left.forEach(task.suspension::awaitCleanUp);
      left = leaveUnlessCleaningUp(tasksToo);
    }
  }

  /** Returns the work inside that is cleaning up. If there is none, the block is now closed. */
  private List<Work<?>> leaveUnlessCleaningUp(boolean tasksToo) {
    synchronized (loop.tree) {
      List<Work<?>> left = loop.tree.contains(node) ? cleanUpsInside(tasksToo) : List.of();
      if (left.isEmpty()) {
        leave();
      }
      return left;
    }
  }

  @GuardedBy("loop.tree")
  private List<Work<?>> cleanUpsInside(boolean tasksToo) {
    List<Work<?>> found = new ArrayList<>(0);
    loop.tree.walk(node, member -> {
      boolean isCleanUp = member instanceof TaskState<?> child
          ? tasksToo && child.cancellation.wasCancelledByOwner()
          : member.holdsBlockOpen();
      if (isCleanUp && member instanceof Work<?> work && !work.isDone()) {
        found.add(work);
      }
      return !(member instanceof TaskState);
    });
    return found;
  }

  private void leave() {
    synchronized (loop.tree) {
      closed = true;
      loop.tree.unlink(node);
    }
    task.leave(this);
  }

  private boolean isClosed() {
    synchronized (loop.tree) {
      return closed;
    }
  }

  /** Returns the node before which to link what {@code task} starts in {@code innermost}. */
  static Node positionIn(TaskState<?> task, @Nullable Block innermost) {
    TaskTree tree = task.loop.tree;
    synchronized (tree) {
      Block block = innermost;
      while (block != null && block.isClosed()) {
        block = block.outer;
      }
      // Most blocks start nothing, so a block enters the tree only with its first work.
      Block linked = block;
      while (linked != null && !tree.contains(linked.node)) {
        linked = linked.outer;
      }
      Node successor = tree.endOf(linked == null ? task.node : linked.node);
      Node first = successor;
      for (Block fresh = block; fresh != linked && fresh != null; fresh = fresh.outer) {
        tree.linkAround(fresh.node, first, successor);
        first = fresh.node;
      }
      return block == null ? successor : tree.endOf(block.node);
    }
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
