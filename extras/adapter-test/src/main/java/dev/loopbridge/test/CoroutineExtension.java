package dev.loopbridge.test;

import dev.loopbridge.Async;
import dev.loopbridge.TimeSource;
import java.lang.reflect.Method;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.DynamicTestInvocationContext;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.PreInterruptCallback;
import org.junit.jupiter.api.extension.PreInterruptContext;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.junit.platform.commons.support.AnnotationSupport;

/** What {@link CoroutineTest} registers with JUnit. */
final class CoroutineExtension implements InvocationInterceptor, PreInterruptCallback {
  @Override
  public void interceptBeforeEachMethod(
      Invocation<@Nullable Void> invocation,
      ReflectiveInvocationContext<Method> method,
      ExtensionContext test)
      throws Throwable {
    run(invocation, test);
  }

  @Override
  public void interceptTestMethod(
      Invocation<@Nullable Void> invocation,
      ReflectiveInvocationContext<Method> method,
      ExtensionContext test)
      throws Throwable {
    run(invocation, test);
  }

  @Override
  public void interceptTestTemplateMethod(
      Invocation<@Nullable Void> invocation,
      ReflectiveInvocationContext<Method> method,
      ExtensionContext test)
      throws Throwable {
    run(invocation, test);
  }

  @Override
  public <T> T interceptTestFactoryMethod(
      Invocation<T> invocation, ReflectiveInvocationContext<Method> method, ExtensionContext test)
      throws Throwable {
    return run(invocation, test);
  }

  @Override
  public void interceptDynamicTest(
      Invocation<@Nullable Void> invocation,
      DynamicTestInvocationContext dynamic,
      ExtensionContext test)
      throws Throwable {
    run(invocation, test);
  }

  @Override
  public void interceptAfterEachMethod(
      Invocation<@Nullable Void> invocation,
      ReflectiveInvocationContext<Method> method,
      ExtensionContext test)
      throws Throwable {
    run(invocation, test);
  }

  /** JUnit adds what this throws to its TimeoutException. */
  @Override
  public void beforeThreadInterrupt(PreInterruptContext interrupt, ExtensionContext test) {
    throw new TaskDump();
  }

  private static <T extends @Nullable Object> T run(Invocation<T> invocation, ExtensionContext test)
      throws Throwable {
    return new TestScope()
        .run(hasVirtualTime(test) ? TimeSource.virtual() : TimeSource.system(), invocation);
  }

  private static boolean hasVirtualTime(ExtensionContext context) {
    Optional<CoroutineTest> own =
        AnnotationSupport.findAnnotation(context.getElement(), CoroutineTest.class);
    return own.map(CoroutineTest::virtualTime)
        .or(() -> context.getParent().map(CoroutineExtension::hasVirtualTime))
        .orElse(false);
  }

  private static final class TaskDump extends RuntimeException {
    private static final long serialVersionUID = 1L;

    TaskDump() {
      super("The tasks when the time ran out:\n" + Async.dumpTasks(), null, false, false);
    }
  }
}
