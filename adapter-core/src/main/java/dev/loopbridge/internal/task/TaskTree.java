package dev.loopbridge.internal.task;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Who started what, for all the live work of a loop. Its monitor is the loop's one lock.
 *
 * <p>The tree is laid out flat, like brackets: what a task or a block started, and what that
 * started, lies between its two nodes. A member that ends unlinks just those two nodes, and what it
 * leaves running falls to the bracket around it. So nothing is kept for finished work.
 */
final class TaskTree {
  /** Comes before the first node and after the last, so its bracket is the whole tree. */
  final Node root = new Node(null);

  @GuardedBy("this")
  private int liveWork;

  @GuardedBy("this")
  private long newestSerial;

  TaskTree() {
    root.end = root;
  }

  // ---- Counting work

  /** Counts a piece of work as live, and returns its number in the order of starts. */
  @GuardedBy("this")
  long countStart() {
    liveWork++;
    return ++newestSerial;
  }

  @GuardedBy("this")
  void countEnd() {
    liveWork--;
  }

  @GuardedBy("this")
  int liveWork() {
    return liveWork;
  }

  synchronized long newestSerial() {
    return newestSerial;
  }

  // ---- Linking

  @GuardedBy("this")
  boolean contains(Node node) {
    return node.next != node;
  }

  @GuardedBy("this")
  void link(Node node, Node successor) {
    join(successor.previous, node);
    join(node, successor);
  }

  /** Links {@code node} before {@code first}, with a bracket that closes before {@code successor}. */
  @GuardedBy("this")
  void linkAround(Node node, Node first, Node successor) {
    link(node, first);
    closeBracket(node, successor);
  }

  /** Returns the node before which to link what goes inside {@code bracket}. */
  @GuardedBy("this")
  Node endOf(Node bracket) {
    return bracket.end != null ? bracket.end : closeBracket(bracket, bracket.next);
  }

  @GuardedBy("this")
  private Node closeBracket(Node bracket, Node successor) {
    Node end = new Node(null);
    link(end, successor);
    bracket.end = end;
    return end;
  }

  /** Takes {@code node} out. What was inside it falls to the bracket around it. */
  @GuardedBy("this")
  void unlink(Node node) {
    join(node.previous, node.next);
    join(node, node);
    if (node.end != null) {
      unlink(node.end);
      node.end = null;
    }
  }

  /** Moves {@code node}, with all that is inside it, out of every bracket. */
  @GuardedBy("this")
  void moveToTop(Node node) {
    Node last = node.end == null ? node : node.end;
    join(node.previous, last.next);
    join(root.previous, node);
    join(last, root);
  }

  private static void join(Node first, Node second) {
    first.next = second;
    second.previous = first;
  }

  // ---- Walking

  /** Visits what is inside {@code bracket}, in order. The visitor returns whether to go inside too. */
  @GuardedBy("this")
  void walk(Node bracket, Predicate<Member> visitor) {
    Node end = bracket.end;
    for (Node node = bracket.next; end != null && node != end; ) {
      boolean inside = node.member != null && visitor.test(node.member);
      node = inside || node.end == null ? node.next : node.end.next;
    }
  }

  /** Returns the members of one type inside {@code bracket}, at any depth and in order. */
  synchronized <M> List<M> findAll(Node bracket, Class<M> type) {
    List<M> found = new ArrayList<>();
    walk(bracket, member -> {
      if (type.isInstance(member)) {
        found.add(type.cast(member));
      }
      return true;
    });
    return found;
  }

  /** Maps each member inside {@code bracket}, in order, to the nearest one there that encloses it. */
  synchronized Map<Member, @Nullable Member> parentsInside(Node bracket) {
    Map<Member, @Nullable Member> parents = new LinkedHashMap<>();
    ArrayDeque<Node> open = new ArrayDeque<>();
    for (Node node = bracket.next; bracket.end != null && node != bracket.end; node = node.next) {
      if (node.member == null) {
        open.pop();
        continue;
      }
      parents.put(node.member, open.isEmpty() ? null : open.element().member);
      if (node.end != null) {
        open.push(node);
      }
    }
    return parents;
  }
}
