package dev.loopbridge.internal.task;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.loopbridge.internal.scheduler.Place;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Who started what, for all the live work of a loop.
 *
 * <p>The tree is laid out flat, like brackets: what a task or a block started, and what that
 * started, lies between its two nodes. One that ends unlinks just those two, and what it leaves
 * running falls to the bracket around it. So nothing is kept for finished work.
 */
final class TaskTree {
  private final Loop loop;
  /** Before the first node and after the last. */
  final Node root = new Node(null);

  @GuardedBy("loop.lock")
  private int liveWork;

  @GuardedBy("loop.lock")
  private long serial;

  @GuardedBy("loop.lock")
  private int ticket;

  // Written under the loop's lock. Members whose cancel the baton holder is yet to finish.
  private volatile @Nullable List<Member> unfinished;

  // Baton holder only.
  private boolean finishing;
  private @Nullable GracePeriod newestGrace;

  TaskTree(Loop loop) {
    this.loop = loop;
  }

  /** Links {@code work} before {@code place}, and counts it as live. */
  @GuardedBy("loop.lock")
  @SuppressWarnings("GuardedBy")
  void add(Work<?> work, Node place) {
    if (liveWork++ == 0) {
      ticket = Loop.LIVE.join(loop);
      PublicTypes.get().onLoopLive();
    }
    work.node.linkBefore(place);
    work.unread().countWork(1);
    work.serial = ++serial;
  }

  @GuardedBy("loop.lock")
  @SuppressWarnings("GuardedBy")
  void remove(Work<?> work) {
    work.node.unlink();
    work.unread().countWork(-1);
    if (--liveWork == 0) {
      Loop.LIVE.leave(loop, ticket);
    }
  }

  @GuardedBy("loop.lock")
  boolean hasLiveWork() {
    return liveWork > 0;
  }

  long newestSerial() {
    synchronized (loop.lock) {
      return serial;
    }
  }

  /** Returns whether {@code task} has live work, and began all of it after {@code newest}. */
  @SuppressWarnings("GuardedBy")
  boolean hasOnlyWorkAfter(TaskState<?> task, long newest) {
    synchronized (loop.lock) {
      boolean any = false;
      Node end = task.node.after();
      for (Node node = task.node.next(); node != end; ) {
        if (node.member instanceof Work<?> work) {
          if (work.serial <= newest) {
            return false;
          }
          any = true;
        }
        node = node.member instanceof Work ? node.after() : node.next();
      }
      return any;
    }
  }

  /** Takes {@code work}, and what it started, away from the owner that it shares with the caller. */
  @SuppressWarnings("GuardedBy")
  void free(Work<?> work, TaskState<?> caller) {
    Owner former;
    synchronized (loop.lock) {
      former = work.owner();
      boolean shared = former != null && former.body != work && work.unread() == caller.unread();
      if (!shared || work.isDone() || !loop.isOpen()) {
        return;
      }
      Owner owner = work instanceof TaskState<?> task ? Owner.ofFreed(task) : null;
      Node end = work.node.after();
      for (Node node = work.node; node != end; node = node.next()) {
        if (node.member instanceof Work<?> moved && moved.owner() == former) {
          moved.passTo(owner, moved == work);
        } else if (node.member instanceof NestedBuilder nested) {
          nested.passOn(former, owner);
        }
      }
      work.node.moveBefore(root);
    }
    if (former instanceof Scope scope) {
      loop.submit(Place.ANYWHERE, scope::reviewIfWaiting);
    }
  }

  @GuardedBy("loop.lock")
  void finishLater(Member member) {
    List<Member> queue = unfinished;
    if (queue == null) {
      queue = new ArrayList<>();
      unfinished = queue;
    }
    queue.add(member);
  }

  /** Has the baton holder call {@link #finishCancels}, if there are any. */
  void requestFinish() {
    if (unfinished != null) {
      loop.runOrSubmit(Place.ANYWHERE, this::finishCancels);
    }
  }

  /** Wakes the cancelled work. A queue, not recursion, carries this down a chain of any length. */
  void finishCancels() {
    assert loop.isHeld();
    if (finishing || unfinished == null) {
      return;
    }
    finishing = true;
    try {
      while (unfinished != null) {
        takeUnfinished().forEach(Member::finishCancel);
      }
    } finally {
      finishing = false;
      newestGrace = null;
    }
  }

  private List<Member> takeUnfinished() {
    synchronized (loop.lock) {
      List<Member> queue = unfinished;
      unfinished = null;
      return queue == null ? List.of() : queue;
    }
  }

  /** Returns the grace period of the cancels that are being finished, so that they share a timer. */
  GracePeriod sharedGrace() {
    if (newestGrace == null) {
      newestGrace = new GracePeriod(loop, GracePeriod.LENGTH);
    }
    return newestGrace;
  }

  @SuppressWarnings("GuardedBy")
  List<TaskState<?>> liveTasks() {
    List<TaskState<?>> tasks = new ArrayList<>();
    synchronized (loop.lock) {
      for (Node node = root.next(); node != root; node = node.next()) {
        if (node.member instanceof TaskState<?> task && !task.isDone()) {
          tasks.add(task);
        }
      }
      tasks.sort(Comparator.comparingLong(task -> task.serial));
    }
    return tasks;
  }

  @SuppressWarnings("GuardedBy")
  List<WorkView> describe() {
    List<WorkView> views = new ArrayList<>();
    Set<UnreadOutcomes> books = new LinkedHashSet<>(Set.of(loop.unread));
    synchronized (loop.lock) {
      ArrayDeque<Node> ends = new ArrayDeque<>();
      for (Node node = root.next(); node != root; node = node.next()) {
        if (node == ends.peek()) {
          ends.pop();
        } else if (node.member instanceof Work<?> work) {
          views.add(WorkView.of(work, ends.size()));
          books.add(work.unread());
          if (node.hasBracket()) {
            ends.push(node.end());
          }
        }
      }
      books.forEach(book -> book.failures().forEach(entry -> views.add(WorkView.of(entry))));
    }
    return views;
  }
}
