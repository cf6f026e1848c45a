package dev.loopbridge.internal.task;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import org.jspecify.annotations.Nullable;

/**
 * A builder that an await has subscribed to through operators. It has a loop of its own, and only
 * its subscriber cancels it. Until then it just holds a position in the awaiting loop's tree. After
 * the cancel, its clean-up is work at that position, so the blocks and the owner there wait for it.
 */
public final class NestedBuilder implements Member {
  private final TaskState<?> awaiter;
  private final Loop loop;
  private final UnreadOutcomes unread;
  private final Node node = new Node(this);

  @GuardedBy("loop.tree")
  private @Nullable Owner owner;

  @GuardedBy("loop.tree")
  private @Nullable CleanUp cleanUp;

  /** {@code owned} is the work whose owner is to wait for the clean-up. */
  private NestedBuilder(TaskState<?> awaiter, Work<?> owned, Node successor) {
    this.awaiter = awaiter;
    this.loop = awaiter.loop;
    this.unread = owned.unread();
    synchronized (loop.tree) {
      this.owner = owned.owner();
      loop.tree.link(node, successor);
    }
  }

  // Any thread may call these three. Each returns null if what awaited the builder has ended.

  /** For a builder that {@code task} awaits inside {@code block}. */
  public static @Nullable NestedBuilder inAwait(TaskState<?> task, @Nullable Block block) {
    synchronized (task.loop.tree) {
      return task.isDone() ? null : new NestedBuilder(task, task, Block.positionIn(task, block));
    }
  }

  public static @Nullable NestedBuilder inFuture(TaskState<?> task, OwnedSource<?> future) {
    return inside(future.node, task, future);
  }

  public static @Nullable NestedBuilder inIterator(OwnedIterator<?> iterator) {
    return inside(iterator.node, iterator.opener, iterator.opener);
  }

  private static @Nullable NestedBuilder inside(Node bracket, TaskState<?> awaiter, Work<?> owned) {
    TaskTree tree = awaiter.loop.tree;
    synchronized (tree) {
      return tree.contains(bracket) ? new NestedBuilder(awaiter, owned, tree.endOf(bracket)) : null;
    }
  }

  /** Starts the builder's body. A closing loop takes it only as part of the awaiter's clean-up. */
  public void start(TaskState<?> body, @Nullable TaskState<?> subscriber) {
    if (body.loop == loop && !loop.isOpen() && !awaiter.isDone()) {
      body.startAt(awaiter, () -> node);
    } else {
      body.startUnowned(subscriber);
    }
  }

  /** Called when the builder's subscriber has cancelled, before the body can learn of it. */
  public void onCancel() {
    synchronized (loop.tree) {
      if (cleanUp == null) {
        cleanUp = startCleanUp();
      }
    }
  }

  /** Called when the body and its work have ended, or will never start. */
  public void onEnd() {
    CleanUp over;
    synchronized (loop.tree) {
      loop.tree.unlink(node);
      over = cleanUp;
    }
    if (over != null) {
      over.complete(null);
    }
  }

  @Override
  @GuardedBy("loop.tree")
  public void changeOwner(Owner former, @Nullable Owner next) {
    owner = owner == former ? next : owner;
  }

  /**
   * The sweep may go on to cancel this builder through its operators, and the owner must not end
   * before that is known. So a stand-in clean-up lasts until all the sweep's cancels have been sent.
   */
  @Override
  public boolean cancelByOwner(Sweep sweep) {
    sweep.afterWalk(() -> {
      CleanUp standIn = startCleanUp();
      if (standIn != null) {
        sweep.silence(Source.cancelledBy(() -> standIn.complete(null)));
      }
    });
    return false;
  }

  /** Returns null if the real clean-up has started already, or nobody is left to wait for one. */
  private @Nullable CleanUp startCleanUp() {
    synchronized (loop.tree) {
      if (cleanUp != null || !loop.tree.contains(node) || loop.hasEnded()) {
        return null;
      }
      CleanUp started = new CleanUp(unread);
      started.start(owner instanceof Scope scope && scope.hasEnded() ? null : owner, node);
      return started;
    }
  }

  /** Work that cannot be cancelled, since it is what a cancel has left to do. */
  private static final class CleanUp extends OwnedSource<@Nullable Void> {
    CleanUp(UnreadOutcomes unread) {
      super(unread, null);
    }

    void start(@Nullable Owner owner, Node successor) {
      synchronized (loop.tree) {
        setOwner(owner);
        enterTree(successor);
      }
    }

    @Override
    boolean isUnfinishedWorkOf(Scope scope) {
      return false;
    }

    @Override
    public boolean holdsBlockOpen() {
      return true;
    }

    @Override
    public boolean cancel(Cancel cancel) {
      return false;
    }

    @Override
    public boolean cancelByOwner(Sweep sweep) {
      return false;
    }

    @Override
    public boolean abandon(Sweep sweep, boolean begunByBlock) {
      return false;
    }

    @Override
    public String describe() {
      return "the clean-up of a nested builder";
    }
  }
}
