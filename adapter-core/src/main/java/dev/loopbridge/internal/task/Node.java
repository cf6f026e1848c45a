package dev.loopbridge.internal.task;

import org.jspecify.annotations.Nullable;

/**
 * A position in a {@link TaskTree}. A member that has others inside it opens a bracket, which a
 * second node closes. Only the tree reads and changes the links, under its lock.
 */
final class Node {
  /** Null in a node that closes a bracket. */
  final @Nullable Member member;

  // A node that is not in the tree links to itself.
  Node previous = this;
  Node next = this;
  /** The node that closes this one's bracket. Null until something is put inside. */
  @Nullable
  Node end;

  Node(@Nullable Member member) {
    this.member = member;
  }
}
