package dev.loopbridge.lint;

/**
 * What is known of how a method or a lambda runs.
 *
 * @param suspends calling it may suspend the caller
 * @param throwsCancel it may suspend outside {@code uncancellable}, and so throw a cancel
 * @param throwsUndeclared it may throw a checked exception that it does not declare
 * @param leavesFailingTask it leaves a task unawaited that may throw a checked exception
 * @param mayRunOnLoop it is suspending code or a plain transactional method, or one of those calls
 *     it from any file
 * @param onLoop it runs in a coroutine or a loop callback
 * @param inCoroutine it runs in a coroutine
 */
record Behaviour(
    Fact suspends,
    Fact throwsCancel,
    Fact throwsUndeclared,
    Fact leavesFailingTask,
    Fact mayRunOnLoop,
    Fact onLoop,
    Fact inCoroutine) {

  static Behaviour unknown() {
    return new Behaviour(
        new Fact(), new Fact(), new Fact(), new Fact(), new Fact(), new Fact(), new Fact());
  }

  static Behaviour suspending(boolean throwsCancel) {
    Behaviour behaviour = unknown();
    behaviour.suspends.establish();
    behaviour.mayRunOnLoop.establish();
    behaviour.onLoop.establish();
    behaviour.inCoroutine.establish();
    if (throwsCancel) {
      behaviour.throwsCancel.establish();
    }
    return behaviour;
  }

  /** Returns the behaviour of a read from an {@code AsyncIterator}. */
  static Behaviour iteratorRead() {
    Behaviour behaviour = suspending(true);
    behaviour.throwsUndeclared.establish();
    return behaviour;
  }
}
