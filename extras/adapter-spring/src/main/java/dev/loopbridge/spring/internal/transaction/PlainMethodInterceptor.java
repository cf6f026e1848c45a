package dev.loopbridge.spring.internal.transaction;

import static java.util.Objects.requireNonNull;

import dev.loopbridge.spring.internal.Invocations;
import dev.loopbridge.spring.internal.LateResults;
import dev.loopbridge.spring.internal.Methods;
import dev.loopbridge.spring.internal.RefusedCallException;
import java.lang.reflect.Method;
import java.util.Set;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationContext;
import org.springframework.transaction.ReactiveTransactionManager;
import org.springframework.transaction.interceptor.TransactionAttribute;
import org.springframework.transaction.interceptor.TransactionInterceptor;
import org.springframework.util.ClassUtils;

/**
 * Takes the calls that Spring's interceptor would refuse, those of a plain method under a reactive
 * transaction manager, and passes on all others.
 */
final class PlainMethodInterceptor implements MethodInterceptor {
  private final TransactionInterceptor stock;
  private final ManagerChoice managers;
  private final RollbackEvents rollbackEvents;
  private final boolean hasOwnAdvice;

  PlainMethodInterceptor(TransactionInterceptor stock, ApplicationContext application) {
    this.stock = stock;
    this.managers = new ManagerChoice(stock, application);
    this.rollbackEvents = new RollbackEvents(application);
    this.hasOwnAdvice =
        ManagerChoice.overridesAny(stock, Set.of("invoke", "invokeWithinTransaction"));
  }

  @Override
  @SuppressWarnings("NullAway") // NullAway cannot see that a Coroutine may return null.
  public @Nullable Object invoke(MethodInvocation call) throws Throwable {
    Method method = call.getMethod();
    if (!Methods.isPlain(method)) {
      return stock.invoke(call);
    }
    Class<?> type = Invocations.targetClass(call);
    TransactionAttribute attribute =
        requireNonNull(stock.getTransactionAttributeSource()).getTransactionAttribute(method, type);
    if (attribute == null
        || !(managers.managerFor(attribute, type) instanceof ReactiveTransactionManager manager)) {
      return stock.invoke(call);
    }
    checkDeclaration(method, type, attribute);
    Invocations.requireCoroutine(call, "@Transactional");
    return new TransactionalCall(
            manager,
            attribute,
            ClassUtils.getQualifiedMethodName(method, type),
            () -> proceed(call),
            (failure, transaction) -> rollbackEvents.publish(call, failure, transaction))
        .run();
  }

  private void checkDeclaration(Method method, Class<?> type, TransactionAttribute attribute) {
    if (managers.isAmbiguous(attribute, type)) {
      throw new RefusedCallException(Methods.nameOf(method)
          + " is @Transactional and names no transaction manager. It would get the reactive one, but"
          + " the application also has a DataSource or a blocking manager, whose statements that"
          + " would not roll back. Name the manager, as in @Transactional(\"name\"), or choose the"
          + " default with a TransactionManagementConfigurer.");
    }
    if (hasOwnAdvice) {
      throw new RefusedCallException(Methods.nameOf(method)
          + " is @Transactional and returns a plain value, so its call would bypass the code in "
          + stock.getClass().getName()
          + ". Move that code to an aspect, or return mono(() -> ...).");
    }
    if (LateResults.declaresLateBody(method, type)) {
      throw publisherWouldEscape(method);
    }
  }

  private static @Nullable Object proceed(MethodInvocation call) throws Exception {
    Object result = Invocations.proceed(call);
    if (LateResults.isLate(result)) {
      throw publisherWouldEscape(call.getMethod());
    }
    return result;
  }

  private static RefusedCallException publisherWouldEscape(Method method) {
    return new RefusedCallException(Methods.nameOf(method)
        + " is @Transactional, and returns a publisher as a plain value or inside a ResponseEntity."
        + " That would run after its transaction has ended. Await it in the method, or declare Mono"
        + " or Flux as the return type.");
  }
}
