/**
 * One class per kind of work, and one benchmark method per contender. The contenders of a class
 * share their sources, do the same batch of operations, and must arrive at the same result.
 */
@NullMarked
package dev.loopbridge.benchmarks;

import org.jspecify.annotations.NullMarked;
