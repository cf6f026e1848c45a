package dev.loopbridge.internal.task;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One cancel of a stretch of the {@link TaskTree}, in three parts:
 *
 * <ol>
 *   <li>Under the loop's lock, it walks the stretch, marks the tasks and silences the sources.
 *   <li>Still on the cancelling thread, it cancels those sources.
 *   <li>The baton holder wakes what was marked.
 * </ol>
 */
final class Sweep {
  private final Loop loop;
  private final List<Source> silenced = new ArrayList<>();
  private final List<Runnable> afterWalk = new ArrayList<>(0);
  private int depth;

  private Sweep(Loop loop, int depth) {
    this.loop = loop;
    this.depth = depth;
  }

  /** Cancels each task of {@code loop} among {@code futures} with its work, and then the others. */
  static void cancel(Loop loop, Collection<? extends FutureState<?>> futures) {
    Sweep sweep = new Sweep(loop, 0);
    sweep.run(() -> {
      for (FutureState<?> future : futures) {
        if (future instanceof TaskState<?> task && task.loop == loop) {
          sweep.depth = task.depth();
          sweep.cancelWithAllInside(task);
        } else {
          sweep.finishLater(new OtherFuture(future));
        }
      }
    });
  }

  /**
   * Cancels what lies inside {@code bracket}, as an owner's cancel of a task at {@code depth} does.
   */
  static void cancelInside(Loop loop, Node bracket, int depth) {
    Sweep sweep = new Sweep(loop, depth);
    sweep.run(() -> sweep.walk(bracket, member -> member.cancelByOwner(sweep)));
  }

  /**
   * Cancels the daemons and abandoned tasks of {@code owner} that {@code task} has started. If that
   * is the owner's body, it also looks for them inside the other tasks.
   */
  static void cancelHelpers(TaskState<?> task, Owner owner) {
    Sweep sweep = new Sweep(task.loop, owner.body.depth());
    sweep.run(() -> {
      if (task.endsWithBody() && !task.cancellation.wasCancelledByOwner()) {
        return; // A clean-up started this helper. What it leaves running ends with that clean-up.
      }
      sweep.walk(task.node, member -> {
        if (!(member instanceof Work<?> work) || work.owner() != owner) {
          return member instanceof Block block && !block.isUncancellable();
        }
        if (work.endsWithBody()) {
          sweep.cancelWithAllInside(work);
          return false;
        }
        return task == owner.body;
      });
    });
  }

  /** Cancels the sources that a block began, and abandons its tasks. */
  static void abandonInside(Loop loop, Node bracket) {
    Sweep sweep = new Sweep(loop, 0);
    sweep.run(() -> sweep.walk(bracket, member -> {
      boolean inside = member.abandon(sweep, true);
      if (inside && member instanceof TaskState<?> task) {
        sweep.walk(task.node, ofTask -> ofTask.abandon(sweep, false));
        return false;
      }
      return inside;
    }));
  }

  private void cancelWithAllInside(Work<?> work) {
    if (work.cancelByOwner(this)) {
      walk(work.node, member -> member.cancelByOwner(this));
    }
  }

  private void walk(Node bracket, Predicate<Member> visitor) {
    synchronized (loop.tree) {
      loop.tree.walk(bracket, visitor);
    }
  }

  private void run(Runnable marking) {
    synchronized (loop.tree) {
      marking.run();
      afterWalk.forEach(Runnable::run);
    }
    try {
      SourceCascade.sendCancels(silenced);
    } finally {
      loop.marked.requestWakeUp();
    }
  }

  // ---- For the members that it visits

  /** Returns the depth of the task whose cancel this is. The smaller, the more it covers. */
  int depth() {
    return depth;
  }

  /** Has {@code source} ignore further signals now, and cancels it once the lock is let go. */
  void silence(@Nullable Source source) {
    if (source != null && source.silence()) {
      silenced.add(source);
    }
  }

  /** Has the baton holder call {@link Member#finishCancel}. */
  void finishLater(Member member) {
    loop.marked.add(member);
  }

  /** Runs a change of the tree once the walk is over, still under the lock. */
  void afterWalk(Runnable change) {
    afterWalk.add(change);
  }

  /** A future that is cancelled along with the tasks, though it is not one of them. */
  private record OtherFuture(FutureState<?> future) implements Member {
    @Override
    public void finishCancel() {
      future.cancel(Cancel.BY_OWNER);
    }
  }
}
