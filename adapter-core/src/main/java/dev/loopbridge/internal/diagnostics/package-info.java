/** What tells a user why a program is stuck: the task dump and the watchdog. Not API. */
@NullMarked
package dev.loopbridge.internal.diagnostics;

import org.jspecify.annotations.NullMarked;
