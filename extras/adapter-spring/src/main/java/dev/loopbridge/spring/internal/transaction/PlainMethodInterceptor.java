package dev.loopbridge.spring.internal.transaction;

import static java.util.Objects.requireNonNull;

import dev.loopbridge.spring.internal.Invocations;
import dev.loopbridge.spring.internal.Methods;
import java.lang.reflect.Method;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.transaction.ReactiveTransactionManager;
import org.springframework.transaction.interceptor.TransactionAttribute;
import org.springframework.transaction.interceptor.TransactionInterceptor;
import org.springframework.util.ClassUtils;

/**
 * Takes the calls that Spring's interceptor would refuse, those of a plain method under a reactive
 * transaction manager, and passes on all others. It is a subclass so as to find the same manager.
 */
@SuppressWarnings("serial") // Its superclass is Serializable, but it is never serialized.
final class PlainMethodInterceptor extends TransactionInterceptor {
  private final TransactionInterceptor stock;

  PlainMethodInterceptor(TransactionInterceptor stock, BeanFactory beans) {
    this.stock = stock;
    setTransactionAttributeSource(stock.getTransactionAttributeSource());
    setTransactionManager(stock.getTransactionManager());
    setBeanFactory(beans);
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
        requireNonNull(getTransactionAttributeSource()).getTransactionAttribute(method, type);
    if (attribute == null
        || !(determineTransactionManager(attribute, type)
            instanceof ReactiveTransactionManager manager)) {
      return stock.invoke(call);
    }
    Invocations.requireCoroutine(call, "@Transactional");
    String name = ClassUtils.getQualifiedMethodName(method, type);
    return new TransactionalCall(manager, attribute, name, () -> proceed(call)).run();
  }

  private static @Nullable Object proceed(MethodInvocation call) throws Exception {
    Object result = Invocations.proceed(call);
    if (result instanceof Publisher) {
      throw new IllegalStateException(Methods.nameOf(call.getMethod())
          + " returned a publisher, which would run after its transaction has ended."
          + " Await it in the method, or declare Mono or Flux as the return type.");
    }
    return result;
  }
}
