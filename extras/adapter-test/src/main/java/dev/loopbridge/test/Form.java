package dev.loopbridge.test;

import org.reactivestreams.Publisher;

/** One version of a method for a {@link MigrationCheck}: its chain, or its migrated body. */
@FunctionalInterface
public interface Form<T> {
  /**
   * Builds the code under test around what {@code probe} watches, and calls it. The check calls this
   * anew for each run, so create here whatever holds state. An RxJava form ends in {@code
   * toFlowable()}.
   */
  Publisher<T> create(Probe probe) throws Exception;
}
