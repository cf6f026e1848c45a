package dev.loopbridge.contract;

/** What sets one {@link Form} apart from the others, and so decides which tests apply to it. */
public enum Trait {
  /** Its reactive type carries any number of items. */
  MANY,
  /** Its reactive type carries no item at all. */
  NO_VALUE,
  /** It treats an empty source, or a null result, as an error. */
  NEEDS_ITEM,
  /** Its reactive type has {@code request}. */
  BACKPRESSURE,
  /** It tells a discard hook of the items that it does not deliver. */
  DISCARDS,
  /** It returns the first item. */
  FIRST,
  /** It returns the last item. */
  LAST,
  /** It returns the only item, and fails on a second. */
  ONLY,
  /** It hands over each item as it comes. */
  EACH,
  /** It goes through {@code toFuture}. */
  FUTURE,
  /** It runs on a loop that the caller supplies. */
  GIVEN_LOOP,
  /** It emits results in the order of its arguments. */
  IN_ORDER,
  /** Its source has finished by the time {@code subscribe} and {@code request} return. */
  READY
}
