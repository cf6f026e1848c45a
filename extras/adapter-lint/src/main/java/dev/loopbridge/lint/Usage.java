package dev.loopbridge.lint;

/** How the code uses a publisher or a stage that it has created. */
enum Usage {
  /** It reaches code that may subscribe to it, or wait for it. */
  USED,
  /** It ends up in a wrapper such as {@code Mono<Object>}, whose type hides it. */
  TYPE_ERASED,
  /** It is a block's result, and the code that receives the result never reads it. */
  UNREAD,
  /** Nothing receives it. */
  DROPPED
}
