package dev.loopbridge.lint;

import com.sun.source.util.TreePath;

/**
 * A call, or the head of a for-each loop, that suspends if its behaviour says so.
 *
 * @param subject its {@code toString} names the call in a message
 */
record Suspension(TreePath path, Object subject, Behaviour behaviour) {}
