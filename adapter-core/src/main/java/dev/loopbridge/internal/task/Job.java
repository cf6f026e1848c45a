package dev.loopbridge.internal.task;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.loopbridge.internal.scheduler.Place;
import org.jspecify.annotations.Nullable;

/** Owned work that needs no thread: a subscription, whose last signal decides the future. */
public abstract class Job<T extends @Nullable Object> extends Work<T> {
  @GuardedBy("loop.lock")
  private @Nullable Source source;

  protected Job(UnreadOutcomes unread, @Nullable Source source) {
    super(unread);
    this.source = source;
  }

  /** Makes this the work of {@code creator}'s owner, or throws a cancel that got there first. */
  @SuppressWarnings("GuardedBy")
  public final void startUnder(TaskState<?> creator) {
    synchronized (loop.lock) {
      loop.checkOpen(true);
      inherit(creator, false);
      loop.tree.add(this, creator.placeForWork());
    }
    if (creator.cancellation.isPending()) {
      cancel();
      creator.throwIfCancelled();
    }
  }

  /** Returns where a builder belongs that this subscribes to, or null once this has ended. */
  public final NestedBuilder.Site site() {
    return () -> node.isLinked() ? new NestedBuilder.Spot(node.end(), owner(), unread()) : null;
  }

  @Override
  @SuppressWarnings("GuardedBy")
  protected void onDone() {
    Scope scope;
    boolean review;
    synchronized (loop.lock) {
      source = null;
      scope = leaveTree();
      review = (scope != null && scope.needsReview()) || unread().needsSettling() || !loop.isOpen();
    }
    if (review) {
      loop.submit(Place.CALLBACK_THREAD, () -> unread().review(scope));
    }
  }

  @Override
  @GuardedBy("loop.lock")
  public boolean cancelByOwner(Sweep sweep) {
    sweep.silence(source);
    sweep.finishLater(this);
    return true;
  }

  @Override
  @GuardedBy("loop.lock")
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
