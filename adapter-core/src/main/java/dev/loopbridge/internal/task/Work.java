package dev.loopbridge.internal.task;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import org.jspecify.annotations.Nullable;

/** A future that something is busy producing, and that its owner waits for or cancels. */
abstract class Work<T extends @Nullable Object> extends FutureState<T> implements Member {
  /** How a piece of work relates to the daemons of its owner. */
  enum Kind {
    ORDINARY,
    /** Ends with the body, and its failure is the body's at once. */
    DAEMON,
    /** Ends with the body. */
    STARTED_BY_DAEMON
  }

  final Node node = new Node(this);

  /** Says in which order the work of one loop began. */
  @GuardedBy("loop.lock")
  long serial;

  /** Null before this starts and after it ends, and for a shielded subscription. */
  @GuardedBy("loop.lock")
  private @Nullable Owner owner;

  @GuardedBy("loop.lock")
  private Kind kind = Kind.ORDINARY;

  /** Whether the block that started this was cancelled. */
  @GuardedBy("loop.lock")
  private boolean abandoned;

  Work(UnreadOutcomes unread) {
    super(unread.loop, unread);
  }

  /** Under the loop's lock. A task may also ask for its own while it runs. */
  @SuppressWarnings("GuardedBy")
  final @Nullable Owner owner() {
    return owner;
  }

  @GuardedBy("loop.lock")
  @SuppressWarnings("GuardedBy")
  final void setOwner(@Nullable Owner next) {
    if (owner != null && owner.body != this) {
      owner.countWork(-1);
    }
    owner = next;
    if (next != null && next.body != this) {
      next.countWork(1);
    }
  }

  /** Makes this the work of {@code task}'s owner: abandoned, if its block has been cancelled. */
  @GuardedBy("loop.lock")
  @SuppressWarnings("GuardedBy")
  final void inherit(TaskState<?> task, boolean asDaemon) {
    Work<?> creator = task;
    setOwner(creator.owner);
    abandoned = creator.abandoned || task.cancellation.isBlocksDue();
    if (asDaemon || creator.kind != Kind.ORDINARY) {
      kind = asDaemon ? Kind.DAEMON : Kind.STARTED_BY_DAEMON;
    }
    if (owner != null && endsWithBody()) {
      owner.noteHelper();
    }
  }

  /** Moves this to the owner that {@code shield} has made, or to none. */
  @GuardedBy("loop.lock")
  final void passTo(@Nullable Owner next, boolean isRoot) {
    setOwner(next);
    abandoned = false;
    kind = isRoot ? Kind.ORDINARY : kind;
  }

  /** Returns false if this, and so all inside it, was abandoned before. */
  @GuardedBy("loop.lock")
  final boolean markAbandoned() {
    boolean first = !abandoned;
    abandoned = true;
    if (owner != null && endsWithBody()) {
      owner.noteHelper();
    }
    return first;
  }

  @GuardedBy("loop.lock")
  final boolean endsWithBody() {
    return kind != Kind.ORDINARY || (abandoned && owner instanceof Scope);
  }

  /** Returns the scope that owned this. */
  @GuardedBy("loop.lock")
  @SuppressWarnings("GuardedBy")
  @Nullable
  Scope leaveTree() {
    Scope scope = owner instanceof Scope owning ? owning : null;
    loop.tree.remove(this);
    setOwner(null);
    return scope;
  }

  /** Returns whether {@code task} is this work, or lies inside it in the tree. */
  public final boolean encloses(TaskState<?> task) {
    synchronized (loop.lock) {
      Node end = node.after();
      for (Node at = node; at != end; at = at.next()) {
        if (at.member == task) {
          return true;
        }
      }
      return false;
    }
  }

  @Override
  public final void free(TaskState<?> caller) {
    loop.tree.free(this, caller);
  }

  @Override
  @GuardedBy("loop.lock")
  @SuppressWarnings("GuardedBy")
  final void account(UnreadOutcome opened) {
    if (owner != null) {
      opened.account(owner, node, abandoned, kind == Kind.DAEMON);
    }
  }

  @GuardedBy("loop.lock")
  final String describeOwnership() {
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
