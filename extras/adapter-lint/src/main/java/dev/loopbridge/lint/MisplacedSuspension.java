package dev.loopbridge.lint;

import org.jspecify.annotations.Nullable;

/** Finds a suspending call in code that is not part of any coroutine. */
final class MisplacedSuspension implements Rule {
  private static final Fault IN_OPERATOR = Fault.certain(
      "%s suspends, but the function given to %s is not part of a coroutine, so it would fail."
          + " Await the source and go on in straight-line code, or return a builder such as"
          + " mono(() -> ...) or single(() -> ...) from flatMap.");
  private static final Fault IN_DISCARD_HOOK = Fault.certain(
      "%s suspends, but the discard hook of %s is not part of a coroutine, so it would fail."
          + " Release the item without waiting.");
  private static final Fault IN_CALLBACK = Fault.certain(
      "%s suspends, but the function given to %s is a loop callback, so it would fail."
          + " Start a task from the callback: createTask(() -> ...).");
  private static final Fault IN_THREAD =
      Fault.certain("%s suspends, but %s runs its work outside the coroutine, so it would fail."
          + " Move the call before or after toThread(...).");
  private static final Fault IN_MIGRATION_CHECK = Fault.certain(
      "%s suspends, but MigrationCheck calls this function outside a coroutine, so it would fail."
          + " In a form, return a builder such as mono(() -> ...), and make the call inside it.");

  private static final Fault IN_VERTX_HANDLER = Fault.likely(
      "%s suspends, but the handler given to %s is not part of a coroutine, so it would fail."
          + " Subscribe to a builder in the handler: completable(() -> ...).subscribe(...).");

  @Override
  public void check(Outline outline, Findings findings) {
    for (Body body : outline.bodies.values()) {
      Fault fault = faultIn(body);
      if (fault != null) {
        for (Suspension call : body.suspensions) {
          findings.reportIf(
              call.behaviour().suspends(), call.path(), fault, call.subject(), body.passedToName());
        }
      }
    }
  }

  private static @Nullable Fault faultIn(Body body) {
    return switch (body.place) {
      case OPERATOR ->
        body.passedTo != null && Library.declares(body.passedTo) ? IN_DISCARD_HOOK : IN_OPERATOR;
      case LOOP_CALLBACK -> IN_CALLBACK;
      case THREAD -> IN_THREAD;
      case MIGRATION_CHECK -> IN_MIGRATION_CHECK;
      case UNKNOWN -> takesVertxHandler(body.passedTo) ? IN_VERTX_HANDLER : null;
      case COROUTINE, INLINE -> null;
    };
  }

  private static boolean takesVertxHandler(@Nullable Method method) {
    return method != null
        && method.owner().startsWith("io.vertx.")
        && method.element().getParameters().stream()
            .anyMatch(parameter -> Names.of(parameter.asType()).equals("io.vertx.core.Handler"));
  }
}
