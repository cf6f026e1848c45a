package dev.loopbridge.lint;

import java.util.Set;
import javax.lang.model.element.Modifier;
import org.jspecify.annotations.Nullable;

/** Finds a suspending call in a method that Spring calls outside a coroutine. */
final class SuspensionInSpringCallback implements Rule {
  private static final String NOT_COVERED =
      " method outside a coroutine, even in a @Suspending class, so it would fail.";
  private static final Fault IN_EXCEPTION_HANDLER =
      Fault.certain("%s suspends, but Spring calls an @ExceptionHandler" + NOT_COVERED
          + " Return mono(() -> ...), and make the call inside it.");
  private static final Fault IN_MODEL_ATTRIBUTE =
      Fault.certain("%s suspends, but Spring calls a @ModelAttribute" + NOT_COVERED
          + " Return mono(() -> ...), and make the call inside it.");
  private static final Fault IN_INIT_BINDER =
      Fault.certain("%s suspends, but Spring calls an @InitBinder" + NOT_COVERED
          + " Move the call into the handler.");

  // Only likely: without @EnableAsync, or when its own bean calls it, the method runs in its
  // caller.
  private static final Fault IN_ASYNC = Fault.likely(
      "%s suspends, but Spring runs an @Async method outside a coroutine, so it would fail. Wrap"
          + " the body in run(() -> ...), or replace @Async with createTask(...) in the caller.");

  // Only likely: a subclass may be @Suspending.
  private static final Fault IN_HANDLER = Fault.likely(
      "%s suspends, but Spring calls %s outside a coroutine, so it would fail. Make the method"
          + " @Suspending and have it return a plain value, or make the call in mono(() -> ...).");

  private static final String WEB = "org.springframework.web.bind.annotation.";
  private static final Set<String> EXCEPTION_HANDLER = Set.of(WEB + "ExceptionHandler");
  private static final Set<String> MODEL_ATTRIBUTE = Set.of(WEB + "ModelAttribute");
  private static final Set<String> INIT_BINDER = Set.of(WEB + "InitBinder");

  private final Program program;

  SuspensionInSpringCallback(Program program) {
    this.program = program;
  }

  @Override
  public void check(Outline outline, Findings findings) {
    outline.methods.forEach((element, body) -> {
      Method method = program.method(element);
      Fault fault = body.suspensions.isEmpty() ? null : faultIn(method);
      if (fault != null) {
        for (Suspension call : body.suspensions) {
          findings.reportIf(
              call.behaviour().suspends(), call.path(), fault, call.subject(), method);
        }
      }
    });
  }

  private @Nullable Fault faultIn(Method method) {
    if (program.spring.isHandlerOrJob(method)) {
      // On a handler, @ModelAttribute only names the result.
      boolean leavesItToSubclasses = method.ownerType().getModifiers().contains(Modifier.ABSTRACT);
      return leavesItToSubclasses || program.spring.isSuspendingHandlerOrJob(method)
          ? null
          : IN_HANDLER;
    } else if (program.annotations.find(method, EXCEPTION_HANDLER) != null) {
      return IN_EXCEPTION_HANDLER;
    } else if (program.annotations.find(method, MODEL_ATTRIBUTE) != null) {
      return IN_MODEL_ATTRIBUTE;
    } else if (program.annotations.find(method, INIT_BINDER) != null) {
      return IN_INIT_BINDER;
    }
    return program.spring.isAsync(method) ? IN_ASYNC : null;
  }
}
