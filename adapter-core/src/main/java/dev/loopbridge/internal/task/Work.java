package dev.loopbridge.internal.task;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.loopbridge.internal.scheduler.RunOn;
import org.jspecify.annotations.Nullable;

/**
 * A future that something is busy producing, and that its owner waits for or cancels: a task or an
 * {@link OwnedSource}. It lies in the tree from its start to its end.
 */
abstract class Work<T extends @Nullable Object> extends FutureState<T> implements Member {
  private enum Kind {
    ORDINARY,
    /** Ends with its owner's body, and its failure fails that body at once. */
    DAEMON,
    /** Ends with its owner's body. */
    STARTED_BY_DAEMON
  }

  final Node node = new Node(this);

  // Both are written under the loop's lock. A running task may read its own without it.
  /** Says in which order the work of one loop began. */
  private long serial;
  /** Null before this starts and after it ends, and for a shielded source. */
  private @Nullable Owner owner;

  @GuardedBy("loop.tree")
  private Kind kind = Kind.ORDINARY;

  /** Whether the block that started this was cancelled. */
  @GuardedBy("loop.tree")
  private boolean abandoned;

  Work(UnreadOutcomes unread) {
    super(unread.loop, unread);
  }

  final long serial() {
    return serial;
  }

  final @Nullable Owner owner() {
    return owner;
  }

  @GuardedBy("loop.tree")
  @SuppressWarnings("GuardedBy") // The loop's counts share the lock, and each task starts here.
  final void enterTree(Node successor) {
    loop.tree.link(node, successor);
    serial = loop.onWorkStart();
    unread().countWork(1);
  }

  /** Returns the scope that owned this. */
  @GuardedBy("loop.tree")
  @SuppressWarnings("GuardedBy") // As in enterTree.
  final @Nullable Scope leaveTree() {
    forgetAllButOutcome();
    Scope scope = owner instanceof Scope owning ? owning : null;
    loop.tree.unlink(node);
    unread().countWork(-1);
    loop.onWorkEnd();
    setOwner(null);
    return scope;
  }

  /** A finished future must keep nothing alive. Called under the loop's lock. */
  abstract void forgetAllButOutcome();

  @GuardedBy("loop.tree")
  @SuppressWarnings("GuardedBy") // An owner is on the loop of its work.
  final void setOwner(@Nullable Owner next) {
    if (owner != null && owner.body != this) {
      owner.countWork(-1);
    }
    owner = next;
    if (next != null && next.body != this) {
      next.countWork(1);
    }
  }

  /** Makes this the work of {@code task}'s owner. Work that a cancelled block starts is abandoned. */
  @GuardedBy("loop.tree")
  @SuppressWarnings("GuardedBy") // A creator is on the loop of its work.
  final void inheritOwner(TaskState<?> task, boolean asDaemon) {
    if (owner != null) {
      return; // The body of a scope is its own owner.
    }
    Work<?> creator = task;
    setOwner(creator.owner);
    abandoned = creator.abandoned || task.cancellation.mustThrowBlockCancel();
    if (asDaemon || creator.kind != Kind.ORDINARY) {
      kind = asDaemon ? Kind.DAEMON : Kind.STARTED_BY_DAEMON;
    }
    if (abandoned || kind != Kind.ORDINARY) {
      tellOwnerIfHelper();
    }
  }

  /** Returns false if this, and so all inside it, was abandoned before. */
  @GuardedBy("loop.tree")
  final boolean markAbandoned() {
    boolean first = !abandoned;
    abandoned = true;
    tellOwnerIfHelper();
    return first;
  }

  private void tellOwnerIfHelper() {
    if (owner != null && endsWithBody()) {
      owner.noteHelper();
    }
  }

  /** Returns whether this is a helper: work that is cancelled when its owner's body ends. */
  final boolean endsWithBody() {
    synchronized (loop.tree) {
      return kind != Kind.ORDINARY || (abandoned && owner instanceof Scope);
    }
  }

  /** A daemon does not count, as it is never meant to finish. */
  boolean isUnfinishedWorkOf(Scope scope) {
    synchronized (loop.tree) {
      return owner == scope && kind == Kind.ORDINARY && !isDone();
    }
  }

  /** A task becomes the owner of what it has started. A source is left with no owner. */
  @Override
  public final void takeFromOwner(TaskState<?> caller) {
    Owner former;
    synchronized (loop.tree) {
      former = owner;
      boolean ofAnotherSubscription = unread() != caller.unread();
      if (former == null
          || former.body == this
          || ofAnotherSubscription
          || isDone()
          || !loop.isOpen()) {
        return;
      }
      Owner next = this instanceof TaskState<?> task ? Owner.ofShielded(task) : null;
      kind = Kind.ORDINARY;
      changeOwner(former, next);
      loop.tree.findAll(node, Member.class).forEach(inside -> inside.changeOwner(former, next));
      loop.tree.moveToTop(node);
    }
    if (former instanceof Scope scope) {
      loop.submit(RunOn.ANY_THREAD, scope::reviewLaterIfNeeded);
    }
  }

  @Override
  @GuardedBy("loop.tree")
  public final void changeOwner(Owner former, @Nullable Owner next) {
    if (owner == former) {
      setOwner(next);
      abandoned = false;
    }
  }

  /** Returns whether {@code task} is this work, or lies inside it in the tree. */
  public final boolean encloses(TaskState<?> task) {
    return task == this || loop.tree.findAll(node, TaskState.class).contains(task);
  }

  @Override
  @GuardedBy("loop.tree")
  final void assignToOwner(UnreadOutcome outcome) {
    if (owner != null) {
      outcome.assignTo(owner, node, abandoned, kind == Kind.DAEMON);
    }
  }

  final String describeOwnership() {
    synchronized (loop.tree) {
      if (owner != null && owner.body != this) {
        return (kind != Kind.ORDINARY ? "daemon, " : "") + (abandoned ? "abandoned, " : "")
            + "owner: \"" + owner.body.name() + "\"";
      }
      if (owner instanceof Scope scope) {
        return scope.body.depth() == TaskState.TOP ? "owner: a subscription" : "owner: its caller";
      }
      return "no owner";
    }
  }
}
