/** Runs the measurements and prints them as one table. */
@NullMarked
package dev.loopbridge.benchmarks.report;

import org.jspecify.annotations.NullMarked;
