package dev.loopbridge.internal.task;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import org.jspecify.annotations.Nullable;

/**
 * A builder that an await has subscribed to through operators. It has a loop of its own, and only
 * its subscriber cancels it. Until then it just keeps a place in the awaiting loop's tree; from then
 * on its clean-up is work there, which the blocks and the owner around that place wait for.
 */
public final class NestedBuilder implements Member {
  /** Finds, under the loop's lock, where in the tree a source is being awaited. */
  public interface Site {
    /** Returns null if it no longer is. */
    @Nullable
    Spot find();
  }

  /** A place in the tree, and whose work it is that lies there. */
  public static final class Spot {
    private final Node place;
    private final @Nullable Owner owner;
    private final UnreadOutcomes unread;

    Spot(Node place, @Nullable Owner owner, UnreadOutcomes unread) {
      this.place = place;
      this.owner = owner;
      this.unread = unread;
    }
  }

  final TaskState<?> awaiter;
  private final Loop loop;
  private final UnreadOutcomes unread;
  final Node node = new Node(this);

  @GuardedBy("loop.lock")
  private @Nullable Owner owner;

  @GuardedBy("loop.lock")
  private @Nullable CleanUp cleanUp;

  private NestedBuilder(TaskState<?> awaiter, Spot spot) {
    this.awaiter = awaiter;
    this.loop = awaiter.loop;
    this.unread = spot.unread;
    this.owner = spot.owner;
    node.linkBefore(spot.place);
  }

  /** Enters a builder at {@code site}, from any thread. Returns null if the await is over. */
  public static @Nullable NestedBuilder enter(TaskState<?> awaiter, Site site) {
    synchronized (awaiter.loop.lock) {
      Spot spot = site.find();
      return spot == null ? null : new NestedBuilder(awaiter, spot);
    }
  }

  /** Under the lock of {@code given}: whether that is closing, and its task awaits this builder. */
  boolean isInCleanUpOf(Loop given) {
    return given == loop && !loop.isOpen() && !awaiter.isDone();
  }

  /** Called when the builder's subscriber has cancelled, before the body can learn of it. */
  public void onCancel() {
    synchronized (loop.lock) {
      if (cleanUp == null) {
        cleanUp = startCleanUp();
      }
    }
  }

  /** Called when the body and its work have ended, or will never start. */
  public void onEnd() {
    CleanUp over;
    synchronized (loop.lock) {
      node.unlink();
      over = cleanUp;
    }
    if (over != null) {
      over.complete(null);
    }
  }

  @GuardedBy("loop.lock")
  void passOn(@Nullable Owner former, @Nullable Owner next) {
    owner = owner == former ? next : owner;
  }

  /** The cancel that is on its way may prove to be for this builder, so nothing may end before. */
  @Override
  @GuardedBy("loop.lock")
  @SuppressWarnings("GuardedBy")
  public boolean cancelByOwner(Sweep sweep) {
    sweep.afterWalk(() -> {
      CleanUp provisional = cleanUp == null ? startCleanUp() : null;
      if (provisional != null) {
        sweep.silence(provisional.endedByCancel());
      }
    });
    return false;
  }

  @GuardedBy("loop.lock")
  @SuppressWarnings("GuardedBy")
  private @Nullable CleanUp startCleanUp() {
    if (!node.isLinked() || loop.hasEnded()) {
      return null;
    }
    CleanUp started = new CleanUp(unread);
    started.setOwner(owner instanceof Scope scope && scope.hasEnded() ? null : owner);
    loop.tree.add(started, node);
    return started;
  }

  /** Work that cannot be cancelled, since it is what a cancel has left to do. */
  static final class CleanUp extends Job<@Nullable Void> {
    private CleanUp(UnreadOutcomes unread) {
      super(unread, null);
    }

    /** Returns a source whose cancel, which is sent after all others, ends this. */
    private Source endedByCancel() {
      return new Source() {
        @Override
        public boolean silence() {
          return true;
        }

        @Override
        public void sendCancel() {
          complete(null);
        }
      };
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
