package dev.loopbridge.internal.task;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import org.jspecify.annotations.Nullable;

/** Owned work that needs no thread, such as a subscription. Any cancel of it reaches its source. */
public abstract class OwnedSource<T extends @Nullable Object> extends Work<T> {
  private volatile @Nullable Source source;

  protected OwnedSource(UnreadOutcomes unread, @Nullable Source source) {
    super(unread);
    this.source = source;
  }

  /** Makes this the work of {@code creator}'s owner, who waits until it is done. May throw a cancel. */
  public final void startUnder(TaskState<?> creator) {
    synchronized (loop.tree) {
      loop.checkOpen(true);
      inheritOwner(creator, false);
      enterTree(creator.positionForNewWork());
    }
    if (creator.cancellation.mustThrow()) {
      cancel();
      creator.cancellation.throwIfDue();
    }
  }

  @Override
  protected final void onDone() {
    Source live = source;
    if (live != null && isCancelled()) {
      live.cancel();
    }
    onSourceDone();
    Scope scope;
    boolean review;
    synchronized (loop.tree) {
      scope = leaveTree();
      review = (scope != null && scope.needsReview()) || unread().needsSettling() || !loop.isOpen();
    }
    if (review) {
      unread().reviewLater(scope);
    }
  }

  /** Lets a subclass drop what it holds, so that the future keeps only its outcome. */
  protected void onSourceDone() {}

  @Override
  public final boolean isFromSource() {
    return true;
  }

  @Override
  final void forgetAllButOutcome() {
    source = null;
  }

  @Override
  @GuardedBy("loop.tree")
  public boolean cancelByOwner(Sweep sweep) {
    sweep.silence(source);
    sweep.finishLater(this);
    return true;
  }

  @Override
  @GuardedBy("loop.tree")
  public boolean abandon(Sweep sweep, boolean begunByBlock) {
    markAbandoned();
    if (begunByBlock) {
      cancelByOwner(sweep);
    }
    return false;
  }

  @Override
  public final void finishCancel() {
    cancel();
  }
}
