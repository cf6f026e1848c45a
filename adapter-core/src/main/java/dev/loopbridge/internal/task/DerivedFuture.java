package dev.loopbridge.internal.task;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.util.ArrayDeque;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A future whose outcome is made of those of others, which it does not own. */
public abstract class DerivedFuture<T extends @Nullable Object> extends FutureState<T> {
  @GuardedBy("loop.tree")
  private @Nullable Owner owner;

  // Written before this fails.
  private @Nullable UnreadOutcome origin;
  private boolean fromSource;
  // Any thread sets it. Two may both go on to mark the parts, which does no harm.
  private boolean partsRead;

  /** A failure that nobody retrieves counts against the owner of {@code creator}, if given. */
  protected DerivedFuture(Loop loop, UnreadOutcomes unread, @Nullable TaskState<?> creator) {
    super(loop, unread);
    this.owner = creator == null ? null : creator.owner();
  }

  protected abstract List<? extends FutureState<?>> parts();

  /** Fails as {@code part} has. The failure then counts as this future's, and not the part's. */
  protected final boolean failLike(FutureState<?> part) {
    fromSource = part.isFromSource();
    origin = part.loop == loop ? part.unreadOutcome() : null;
    boolean taken = fail(part.error());
    origin = null;
    if (taken) {
      part.markRead();
    }
    return taken;
  }

  @Override
  @GuardedBy("loop.tree")
  final void assignToOwner(UnreadOutcome outcome) {
    if (owner != null && origin != null) {
      origin.bequeathTo(outcome, owner);
    } else if (owner != null) {
      outcome.assignTo(owner, null, false, false);
    }
  }

  @Override
  protected void onDone() {

    synchronized (loop.tree) {
      owner = null;
    }
  }

  /** Whoever reads the value has read those of the parts too. */
  @Override
  public final void markRead() {
    forEachPart(DerivedFuture::markItselfRead, FutureState::markRead);
  }

  /** Returns whether the parts are yet to be marked. */
  private boolean markItselfRead() {
    super.markRead();
    boolean first = isSuccess() && !partsRead;
    partsRead |= first;
    return first;
  }

  @Override
  public final void takeFromOwner(TaskState<?> caller) {
    forEachPart(derived -> derived.takeItselfFromOwner(caller), part -> part.takeFromOwner(caller));
  }

  /** Returns whether this shared its owner with the caller. If so, its parts may too. */
  private boolean takeItselfFromOwner(TaskState<?> caller) {
    synchronized (loop.tree) {
      boolean owned = owner != null && unread() == caller.unread();
      if (owned && loop.isOpen()) {
        owner = null;
      }
      return owned;
    }
  }

  /**
   * Visits this and its parts, which can nest to any depth. {@code onDerived} returns whether to go
   * on to the parts of its argument.
   */
  private void forEachPart(
      Predicate<DerivedFuture<?>> onDerived, Consumer<FutureState<?>> onOther) {
    ArrayDeque<FutureState<?>> pending = new ArrayDeque<>(1);
    for (FutureState<?> next = this; next != null; next = pending.poll()) {
      if (!(next instanceof DerivedFuture<?> derived)) {
        onOther.accept(next);
      } else if (onDerived.test(derived)) {
        pending.addAll(derived.parts());
      }
    }
  }

  @Override
  public final boolean isFromSource() {
    return fromSource;
  }
}
