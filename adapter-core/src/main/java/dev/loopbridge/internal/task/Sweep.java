package dev.loopbridge.internal.task;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One cancel of a stretch of the {@link TaskTree}, in three parts. Under the loop's lock, it walks
 * the stretch, marks the tasks and silences the sources. Then, still on the cancelling thread, it
 * cancels those sources. Last, the baton holder wakes what was marked.
 */
@SuppressWarnings("GuardedBy") // It shares the lock of the members that it visits.
final class Sweep {
  private final Loop loop;
  private final List<Source> silenced = new ArrayList<>();
  private final List<Runnable> afterWalk = new ArrayList<>(0);
  private int depth;

  private Sweep(Loop loop, int depth) {
    this.loop = loop;
    this.depth = depth;
  }

  /** Cancels all work, as if each subscription and each task without an owner were cancelled. */
  static void cancelAll(Loop loop) {
    Sweep sweep = new Sweep(loop, TaskState.TOP);
    sweep.run(() -> sweep.cancel(loop.tree.root.next(), loop.tree.root));
  }

  /** Cancels each task of {@code loop} among {@code futures} with its work, and then the others. */
  static void cancel(Loop loop, Collection<? extends FutureState<?>> futures) {
    Sweep sweep = new Sweep(loop, 0);
    sweep.run(() -> {
      for (FutureState<?> future : futures) {
        if (future instanceof TaskState<?> task && task.loop == loop) {
          sweep.depth = task.depth();
          if (task.cancelByOwner(sweep)) {
            sweep.cancel(task.node.next(), task.node.after());
          }
        } else {
          sweep.finishLater(new Bystander(future));
        }
      }
    });
  }

  /** Cancels what lies inside {@code bracket}, as the cancel at {@code depth} would have. */
  static void cancelInside(Loop loop, Node bracket, int depth) {
    Sweep sweep = new Sweep(loop, depth);
    sweep.run(() -> sweep.cancel(bracket.next(), bracket.after()));
  }

  /**
   * Cancels the work inside {@code task} that does not outlast the body of {@code owner}.
   *
   * @param deep whether to look inside other tasks too
   */
  static void cancelHelpers(TaskState<?> task, Owner owner, boolean deep) {
    Sweep sweep = new Sweep(task.loop, owner.body.depth());
    sweep.run(() -> {
      if (task.endsWithBody() && !task.cancellation.isByOwner()) {
        return; // It was spared as part of a clean-up, and so is what it leaves, until that ends.
      }
      Node end = task.node.after();
      for (Node node = task.node.next(); node != end; ) {
        boolean inside = node.member instanceof Block block && !block.isUncancellable();
        if (node.member instanceof Work<?> work && work.owner() == owner) {
          if (work.endsWithBody()) {
            sweep.cancel(node, node.after());
          } else {
            inside = deep;
          }
        }
        node = inside ? node.next() : node.after();
      }
    });
  }

  /** Cancels the sources that a block began, and abandons the tasks. */
  static void abandonInside(Loop loop, Node bracket) {
    Sweep sweep = new Sweep(loop, 0);
    sweep.run(() -> {
      Node end = bracket.after();
      Node endOfTask = null;
      for (Node node = bracket.next(); node != end; ) {
        endOfTask = node == endOfTask ? null : endOfTask;
        boolean inside = node.member != null && node.member.abandon(sweep, endOfTask == null);
        if (inside && endOfTask == null && node.member instanceof TaskState) {
          endOfTask = node.after();
        }
        node = inside ? node.next() : node.after();
      }
    });
  }

  private void cancel(Node first, Node end) {
    for (Node node = first; node != end; ) {
      boolean inside = node.member != null && node.member.cancelByOwner(this);
      node = inside ? node.next() : node.after();
    }
  }

  private void run(Runnable walk) {
    synchronized (loop.lock) {
      walk.run();
      afterWalk.forEach(Runnable::run);
    }
    try {
      Cascade.cancelAll(silenced);
    } finally {
      loop.tree.requestFinish();
    }
  }

  /** Returns the depth of the task whose cancel this is. The smaller, the more it covers. */
  int depth() {
    return depth;
  }

  void silence(@Nullable Source source) {
    if (source != null && source.silence()) {
      silenced.add(source);
    }
  }

  /** Has {@link Member#finishCancel} called. */
  void finishLater(Member member) {
    loop.tree.finishLater(member);
  }

  /** Runs a change of the tree once the walk is over, still under the lock. */
  void afterWalk(Runnable change) {
    afterWalk.add(change);
  }

  /** A future that is cancelled along with the tasks, though it is not in their tree. */
  private record Bystander(FutureState<?> future) implements Member {
    @Override
    public void finishCancel() {
      future.cancel(Cancel.BY_OWNER);
    }
  }
}
