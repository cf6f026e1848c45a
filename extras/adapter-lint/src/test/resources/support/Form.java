package dev.loopbridge.test;

import org.reactivestreams.Publisher;

/** Stands in for adapter-test's interface, which the check knows only by name. */
public interface Form<T> {
  Publisher<T> create(Object probe) throws Exception;
}
