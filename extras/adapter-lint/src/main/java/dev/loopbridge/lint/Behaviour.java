package dev.loopbridge.lint;

/**
 * What is known of how a method or a lambda runs.
 *
 * @param suspends calling it may suspend the caller
 * @param throwsCancel it may suspend outside {@code uncancellable}, and so throw a cancel
 * @param onLoop it runs in a coroutine or a loop callback
 * @param inCoroutine it runs in a coroutine
 */
record Behaviour(Fact suspends, Fact throwsCancel, Fact onLoop, Fact inCoroutine) {
  static Behaviour unknown() {
    return new Behaviour(new Fact(), new Fact(), new Fact(), new Fact());
  }

  static Behaviour suspending(boolean throwsCancel) {
    return new Behaviour(
        Fact.established(),
        throwsCancel ? Fact.established() : new Fact(),
        Fact.established(),
        Fact.established());
  }
}
