package dev.loopbridge.lint;

import com.sun.source.util.TreePath;

/**
 * A call, or the head of a for-each loop, that suspends if its behaviour says so.
 *
 * @param subject what a message calls it, by its {@code toString}
 */
record Suspension(TreePath path, Object subject, Behaviour behaviour) {}
