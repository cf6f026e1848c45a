package dev.loopbridge.internal.kernel;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.ObjIntConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Who started what, for all the live work of a loop. Its monitor is the loop's lock.
 *
 * <p>The tree is laid out flat, like brackets: what a task started, and what that started, lies
 * between the task's own node and its end marker. A task that ends unlinks just those two, and what
 * it leaves running falls to the task around it. So nothing is kept for finished work.
 */
final class Ring {
  static final class Node {
    /** Null in an end marker. */
    final @Nullable Work<?> work;

    // A node that is not in the ring links to itself.
    private Node previous = this;
    private Node next = this;

    Node(@Nullable Work<?> work) {
      this.work = work;
    }
  }

  private final Loop loop;
  private final Node head = new Node(null);
  private long serial;
  private int ticket;
  // Written under the lock. Work that is doomed and not yet swept.
  private volatile @Nullable ArrayDeque<Work<?>> unswept;
  // Baton holder only.
  private boolean sweeping;

  Ring(Loop loop) {
    this.loop = loop;
  }

  /**
   * Adds {@code work}, inside its creator if {@code owned}.
   *
   * @throws RejectedExecutionException if the loop is closing and no task of it is the creator
   */
  synchronized void admit(Work<?> work, @Nullable Fiber<?> creator, boolean owned) {
    loop.checkOpen(creator != null);
    if (isEmpty()) {
      ticket = LiveLoops.join(loop);
    }
    // Nothing escapes a closing loop.
    if (creator != null && (owned || !loop.isOpen())) {
      if (creator.end == null) {
        creator.end = new Node(null);
        link(creator.end, creator.node.next);
      }
      link(work.node, creator.end);
      creator.adopt(work);
    } else {
      link(work.node, head);
    }
    if (work instanceof Fiber<?> fiber) {
      fiber.serial = ++serial;
    }
    work.ledger().liveWork++;
  }

  /** Removes work that is done, and returns the scope that owned it. */
  synchronized @Nullable Scope remove(Work<?> work) {
    unlink(work.node);
    if (work instanceof Fiber<?> fiber && fiber.end != null) {
      unlink(fiber.end);
    }
    work.protector = null;
    work.ledger().liveWork--;
    if (isEmpty()) {
      LiveLoops.leave(loop, ticket);
    }
    return work.owner == null ? null : work.owner.scope;
  }

  synchronized boolean needsReview(@Nullable Scope scope, Ledger ledger) {
    return (scope != null && scope.isJudging()) || ledger.needsSettling() || !loop.isOpen();
  }

  /** Under the lock. */
  boolean isEmpty() {
    return head.next == head;
  }

  /** Under the lock: whether all that {@code fiber} started has ended. */
  boolean isDrained(Fiber<?> fiber) {
    return fiber.end == null || fiber.node.next == fiber.end;
  }

  /** Takes {@code cell}, and what it started, away from the owner that it shares with the caller. */
  synchronized void free(Cell<?> cell, Fiber<?> caller) {
    Fiber<?> owner = cell.owner;
    boolean shared = cell.ledger == caller.ledger && owner != null && owner != cell;
    if (!shared || cell.isDone() || !loop.isOpen()) {
      return;
    }
    if (!(cell instanceof Work<?> root)) {
      cell.owner = null;
      return;
    }
    Fiber<?> newOwner = root instanceof Fiber<?> fiber ? fiber : null;
    Fiber<?> protector = root.protector;
    Node end = after(root);
    Node last = end.previous;
    for (Node node = root.node; node != end; node = node.next) {
      if (node.work != null) {
        node.work.owner = node.work.owner == owner ? newOwner : node.work.owner;
        node.work.protector = node.work.protector == protector ? null : node.work.protector;
      }
    }
    if (newOwner != null) {
      newOwner.becomeOwner();
    }
    join(root.node.previous, end);
    join(head.previous, root.node);
    join(last, head);
  }

  /** Cancels all work, on the loop's behalf. */
  void abortAll() {
    abort(null, work -> true);
  }

  /**
   * Cancels {@code root} and what it started, as far as {@code which} selects, on the owner's
   * behalf. When this returns, on any thread, their sources are cancelled.
   */
  void abort(@Nullable Fiber<?> root, Predicate<Work<?>> which) {
    List<Source> claimed = new ArrayList<>();
    synchronized (this) {
      Node end = root == null ? head : after(root);
      Fiber<?> outerProtector = root == null ? null : root.protector;
      for (Node node = root == null ? head.next : root.node; node != end; node = node.next) {
        Work<?> work = node.work;
        if (work != null && which.test(work) && !isSpared(work, outerProtector)) {
          markForSweep(work, work.doom(claimed));
        }
      }
    }
    finishAbort(claimed);
  }

  /** Cancels {@code fiber} alone, on an owner's behalf. Returns false if it is done. */
  boolean abortOnly(Fiber<?> fiber) {
    List<Source> claimed = new ArrayList<>();
    synchronized (this) {
      if (fiber.isDone()) {
        return false;
      }
      markForSweep(fiber, fiber.mark(claimed));
    }
    finishAbort(claimed);
    return true;
  }

  private static boolean isSpared(Work<?> work, @Nullable Fiber<?> outerProtector) {
    Fiber<?> protector = work.protector;
    return protector != null && protector != outerProtector && protector.isUnwinding();
  }

  private void markForSweep(Work<?> work, boolean needed) {
    if (needed) {
      ArrayDeque<Work<?>> queue = unswept;
      if (queue == null) {
        queue = new ArrayDeque<>();
        unswept = queue;
      }
      queue.add(work);
    }
  }

  private void finishAbort(List<Source> claimed) {
    Cascade.cancelAll(claimed);
    if (unswept != null) {
      loop.runOrSubmit(Place.ANYWHERE, this::sweep);
    }
  }

  /** Wakes the doomed work. A queue, not recursion, carries this down a chain of any length. */
  void sweep() {
    if (sweeping) {
      return;
    }
    sweeping = true;
    try {
      while (unswept != null) {
        takeUnswept().forEach(Work::sweep);
      }
    } finally {
      sweeping = false;
    }
  }

  private synchronized Iterable<Work<?>> takeUnswept() {
    ArrayDeque<Work<?>> queue = unswept;
    unswept = null;
    return queue == null ? List.of() : queue;
  }

  List<Fiber<?>> liveFibers() {
    List<Fiber<?>> fibers = new ArrayList<>();
    visit((work, depth) -> {
      if (work instanceof Fiber<?> fiber && !fiber.isDone()) {
        fibers.add(fiber);
      }
    });
    fibers.sort(Comparator.comparingLong(fiber -> fiber.serial));
    return fibers;
  }

  /** Shows {@code visitor} each piece of work with its depth in the tree, under the lock. */
  synchronized void visit(ObjIntConsumer<Work<?>> visitor) {
    int depth = 0;
    for (Node node = head.next; node != head; node = node.next) {
      if (node.work == null) {
        depth--;
      } else {
        visitor.accept(node.work, depth);
        if (node.work instanceof Fiber<?> fiber && fiber.end != null) {
          depth++;
        }
      }
    }
  }

  /** Returns the node after {@code work} and what it started; its own, once it is unlinked. */
  private static Node after(Work<?> work) {
    boolean linked = work.node.next != work.node;
    return linked && work instanceof Fiber<?> fiber && fiber.end != null
        ? fiber.end.next
        : work.node.next;
  }

  private static void link(Node node, Node before) {
    join(before.previous, node);
    join(node, before);
  }

  private static void unlink(Node node) {
    join(node.previous, node.next);
    join(node, node);
  }

  private static void join(Node first, Node second) {
    first.next = second;
    second.previous = first;
  }
}
