/** The task dump, the gauge of tasks, and the wait before a connection pool closes. */
@NullMarked
package dev.loopbridge.spring.internal.operations;

import org.jspecify.annotations.NullMarked;
