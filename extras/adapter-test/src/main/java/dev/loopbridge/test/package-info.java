/**
 * Support for tests. {@link dev.loopbridge.test.MigrationCheck} shows that a migrated method behaves
 * as its chain did, and {@link dev.loopbridge.test.CoroutineTest} lets JUnit's test methods await.
 */
@NullMarked
package dev.loopbridge.test;

import org.jspecify.annotations.NullMarked;
