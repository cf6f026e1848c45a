package dev.loopbridge.internal.task;

import org.jspecify.annotations.Nullable;

/** Says why a call is in the wrong place, and what to write instead. */
final class Misuse {
  private Misuse() {}

  static IllegalStateException outsideCoroutine(String call, @Nullable Role role) {
    String advice;
    if (role instanceof TaskThread) {
      advice = "in an operator's lambda or a subscriber's callback, which is not part of the"
          + " coroutine even when it runs on its thread. Await the source first and go on in"
          + " straight-line code, or return mono(() -> ...) from flatMap.";
    } else if (role instanceof Loop) {
      advice = "in a loop callback, which is not a coroutine and cannot suspend."
          + " Start a task from the callback: createTask(() -> ...).";
    } else if (role instanceof BlockingCall) {
      advice = "inside toThread, which runs blocking code outside the coroutine."
          + " Move the call before or after toThread(...), into the body of mono(() -> ...) or"
          + " Async.run(() -> ...).";
    } else {
      advice = "on thread \"" + Thread.currentThread().getName() + "\", which is not running a"
          + " coroutine. Wrap the calling code in mono(() -> ...), single(() -> ...) or"
          + " Async.run(() -> ...); in an operator's lambda, return mono(() -> ...) from flatMap.";
    }
    return new IllegalStateException(call + " was called " + advice);
  }

  static IllegalStateException awaitsItself(TaskState<?> task, FutureState<?> awaited) {
    String through = awaited == task ? "" : ", through " + awaited.describe();
    return new IllegalStateException(task.name() + " cannot await itself" + through
        + ": it would never end. Await it from another task, or use addDoneCallback.");
  }
}
