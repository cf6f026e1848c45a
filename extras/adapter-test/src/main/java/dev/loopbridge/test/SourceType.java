package dev.loopbridge.test;

import java.util.function.Function;
import org.reactivestreams.Publisher;

/** A type such as Mono or Observable, with its conversions to and from a plain publisher. */
record SourceType<S>(
    Class<S> type,
    Values values,
    Function<S, Publisher<?>> toPublisher,
    Function<Publisher<Object>, S> fromPublisher) {

  /** How many values a source has if it succeeds. */
  enum Values {
    NONE,
    ONE,
    AT_MOST_ONE,
    MANY
  }

  Publisher<?> publisherOf(Object source) {
    return toPublisher.apply(type.cast(source));
  }

  boolean isStream() {
    return values == Values.MANY;
  }

  /** Returns whether such a source may either have values or be empty. */
  boolean mayBeEmpty() {
    return values == Values.AT_MOST_ONE || values == Values.MANY;
  }
}
