package dev.loopbridge.lint;

import com.sun.source.util.TreePath;

/** A method call, a {@code new}, or the call that a method reference stands for. */
record Call(TreePath path, Method method, Body body) {}
