package dev.loopbridge.internal.kernel;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Owned work that needs no thread: a subscription, whose last signal decides the cell. */
public abstract class Job<T extends @Nullable Object> extends Work<T> {
  private final Source source;

  protected Job(Fiber<?> creator, Source source) {
    super(creator.ledger());
    this.source = source;
  }

  /** Makes this the work of {@code creator}'s owner, or throws a cancel that got there first. */
  public final void startUnder(Fiber<?> creator) {
    loop.ring.admit(this, creator, true);
    if (creator.takeCancel()) {
      cancel();
      throw loop.model.newCancelledError();
    }
  }

  @Override
  protected void onDone() {
    Scope scope = loop.ring.remove(this);
    if (loop.ring.needsReview(scope, ledger())) {
      loop.submit(Place.CALLBACK_THREAD, () -> ledger().review(scope));
    }
  }

  @Override
  final boolean doom(List<Source> claimed) {
    claim(source, claimed);
    return true;
  }

  @Override
  final void sweep() {
    cancel();
  }
}
