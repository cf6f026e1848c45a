package dev.loopbridge.lint;

/**
 * What is known of a method or a lambda.
 *
 * @param suspends calling it may suspend the caller
 * @param cancellable it may suspend with no protection from a cancel, and so throw one
 * @param onLoop it runs in a coroutine or a loop callback
 * @param inCoroutine it runs in a coroutine
 */
record Behaviour(Fact suspends, Fact cancellable, Fact onLoop, Fact inCoroutine) {
  static Behaviour unknown() {
    return new Behaviour(new Fact(), new Fact(), new Fact(), new Fact());
  }

  static Behaviour suspending(boolean cancellable) {
    return new Behaviour(
        Fact.established(),
        cancellable ? Fact.established() : new Fact(),
        Fact.established(),
        Fact.established());
  }
}
