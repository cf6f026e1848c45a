package dev.loopbridge.lint;

import java.util.Set;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;

/** Knows the methods that run in a coroutine by their declaration, whatever their bodies do. */
final class EntryPoints {
  private static final Set<String> COROUTINE_TEST = Set.of("dev.loopbridge.test.CoroutineTest");

  /** What {@code @CoroutineTest} on a class covers. A parameterized test is a test template. */
  private static final Set<String> TEST_METHODS = Set.of(
      "org.junit.jupiter.api.AfterEach",
      "org.junit.jupiter.api.BeforeEach",
      "org.junit.jupiter.api.Test",
      "org.junit.jupiter.api.TestTemplate");

  private final Program program;

  EntryPoints(Program program) {
    this.program = program;
  }

  boolean contains(Method method) {
    for (ExecutableElement declaration : program.withOverridden(method)) {
      if (program.method(declaration).isDeclaredSuspending()) {
        return true;
      }
    }
    return program.spring.isSuspendingHandlerOrJob(method) || isCoroutineTest(method);
  }

  private boolean isCoroutineTest(Method method) {
    return program.annotations.find(method, COROUTINE_TEST) != null
        || (program.annotations.find(method, TEST_METHODS) != null
            && isCoroutineTest(method.ownerType()));
  }

  /** A {@code @Nested} class, which is never static, has the extensions of the class around it. */
  private boolean isCoroutineTest(TypeElement type) {
    return program.annotations.find(type, COROUTINE_TEST) != null
        || (!type.getModifiers().contains(Modifier.STATIC)
            && type.getEnclosingElement() instanceof TypeElement outer
            && isCoroutineTest(outer));
  }
}
