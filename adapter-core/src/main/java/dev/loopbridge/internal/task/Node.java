package dev.loopbridge.internal.task;

import org.jspecify.annotations.Nullable;

/**
 * A place in a {@link TaskTree}, under the loop's lock. A member that can contain others opens a
 * bracket, which a second node closes.
 */
final class Node {
  /** Null in a node that closes a bracket. */
  final @Nullable Member member;

  // A node that is not in the tree links to itself.
  private Node previous = this;
  private Node next = this;
  // Null until something is put inside.
  private @Nullable Node end;

  Node(@Nullable Member member) {
    this.member = member;
  }

  boolean isLinked() {
    return next != this;
  }

  boolean hasBracket() {
    return end != null;
  }

  /** Returns the next node in the tree, which may lie inside this one. */
  Node next() {
    return next;
  }

  /** Returns the node after this one and all inside it. */
  Node after() {
    return end == null ? next : end.next;
  }

  /** Returns the node before which to link what goes inside this one. */
  Node end() {
    return end != null ? end : closeBefore(next);
  }

  Node closeBefore(Node successor) {
    end = new Node(null);
    end.linkBefore(successor);
    return end;
  }

  void linkBefore(Node successor) {
    join(successor.previous, this);
    join(this, successor);
  }

  /** Leaves the tree. What was inside falls to the bracket around it. */
  void unlink() {
    join(previous, next);
    join(this, this);
    if (end != null) {
      end.unlink();
      end = null;
    }
  }

  /** Moves this node with all that is inside it. */
  void moveBefore(Node successor) {
    Node last = end == null ? this : end;
    join(previous, last.next);
    join(successor.previous, this);
    join(last, successor);
  }

  private static void join(Node first, Node second) {
    first.next = second;
    second.previous = first;
  }
}
