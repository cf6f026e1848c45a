package dev.loopbridge.internal.task;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.util.ArrayDeque;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A future whose outcome is made of those of others, which it does not own. */
public abstract class Derived<T extends @Nullable Object> extends FutureState<T> {
  @GuardedBy("loop.lock")
  private @Nullable Owner owner;

  // Written before this fails.
  private @Nullable UnreadOutcome origin;
  private boolean fromPublisher;
  // Any thread sets it. Two may both go on to mark the parts, which does no harm.
  private boolean partsRead;

  /** A failure that nobody retrieves counts against the owner of {@code creator}, if given. */
  protected Derived(Loop loop, UnreadOutcomes unread, @Nullable TaskState<?> creator) {
    super(loop, unread);
    this.owner = creator == null ? null : creator.owner();
  }

  protected abstract List<? extends FutureState<?>> parts();

  /** Fails as {@code part} has, and if that is taken, answers for the failure in its place. */
  protected final boolean failLike(FutureState<?> part) {
    fromPublisher = part.isFromPublisher();
    origin = part.loop == loop ? part.entry() : null;
    boolean taken = fail(part.error());
    origin = null;
    if (taken) {
      part.markRead();
    }
    return taken;
  }

  @Override
  @GuardedBy("loop.lock")
  @SuppressWarnings("GuardedBy")
  final void account(UnreadOutcome opened) {
    if (owner != null) {
      opened.accountLike(origin, owner);
    }
  }

  @Override
  protected void onDone() {
    disown();
  }

  private void disown() {
    synchronized (loop.lock) {
      owner = null;
    }
  }

  /** Whoever reads the value has read those of the parts too. */
  @Override
  public final void markRead() {
    if (markItselfRead()) {
      descend(part -> {
        if (part instanceof Derived<?> derived) {
          return derived.markItselfRead();
        }
        part.markRead();
        return false;
      });
    }
  }

  /** Returns whether the parts are yet to be marked. */
  private boolean markItselfRead() {
    super.markRead();
    boolean first = isSuccess() && !partsRead;
    partsRead |= first;
    return first;
  }

  @Override
  public final void free(TaskState<?> caller) {
    if (freeItself(caller)) {
      descend(part -> {
        if (part instanceof Derived<?> derived) {
          return derived.freeItself(caller);
        }
        part.free(caller);
        return false;
      });
    }
  }

  /** Returns whether this had an owner to be freed from, as its parts then may. */
  private boolean freeItself(TaskState<?> caller) {
    synchronized (loop.lock) {
      boolean owned = owner != null && unread() == caller.unread();
      if (owned && loop.isOpen()) {
        owner = null;
      }
      return owned;
    }
  }

  /** Visits the parts, and theirs where the visitor says so. They can nest to any depth. */
  private void descend(Predicate<FutureState<?>> visitor) {
    ArrayDeque<Derived<?>> pending = new ArrayDeque<>(1);
    for (Derived<?> next = this; next != null; next = pending.poll()) {
      for (FutureState<?> part : next.parts()) {
        if (visitor.test(part)) {
          pending.add((Derived<?>) part);
        }
      }
    }
  }

  @Override
  public final boolean isFromPublisher() {
    return fromPublisher;
  }
}
