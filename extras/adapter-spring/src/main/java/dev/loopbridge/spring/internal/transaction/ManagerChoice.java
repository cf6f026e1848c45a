package dev.loopbridge.spring.internal.transaction;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Method;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.NoSuchBeanDefinitionException;
import org.springframework.beans.factory.annotation.BeanFactoryAnnotationUtils;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionManager;
import org.springframework.transaction.interceptor.TransactionAspectSupport;
import org.springframework.transaction.interceptor.TransactionAttribute;
import org.springframework.transaction.interceptor.TransactionInterceptor;
import org.springframework.util.ReflectionUtils;
import org.springframework.util.StringUtils;
import org.springframework.util.function.SingletonSupplier;

/**
 * Which transaction manager the application's interceptor picks for a method. The interceptor itself
 * is asked, through its protected methods, since it may be a subclass or name a manager.
 */
final class ManagerChoice {
  private static final Method DETERMINE_MANAGER =
      protectedMethod("determineTransactionManager", TransactionAttribute.class, Class.class);
  private static final Method GET_MANAGER_NAME = protectedMethod("getTransactionManagerBeanName");

  private final TransactionInterceptor stock;
  private final ListableBeanFactory beans;
  private final boolean isOverridden;
  private final Supplier<Boolean> hasBlockingBeans;

  ManagerChoice(TransactionInterceptor stock, ListableBeanFactory beans) {
    this.stock = stock;
    this.beans = beans;
    this.isOverridden = overridesAny(stock, Set.of(DETERMINE_MANAGER.getName()));
    this.hasBlockingBeans = SingletonSupplier.of(
        () -> hasBean(DataSource.class) || hasBean(PlatformTransactionManager.class))::obtain;
  }

  /** Returns whether {@code interceptor} is of a subclass that declares any of these methods. */
  static boolean overridesAny(TransactionInterceptor interceptor, Set<String> names) {
    return Stream.<Class<?>>iterate(
            interceptor.getClass(),
            type -> type != TransactionInterceptor.class,
            Class::getSuperclass)
        .flatMap(type -> Stream.of(type.getDeclaredMethods()))
        .anyMatch(method -> names.contains(method.getName()));
  }

  @Nullable
  Object managerFor(TransactionAttribute attribute, Class<?> beanType) {
    return ReflectionUtils.invokeMethod(DETERMINE_MANAGER, stock, attribute, beanType);
  }

  /** Returns whether nothing names the method's manager, though the method might be using JDBC. */
  boolean isAmbiguous(TransactionAttribute attribute, Class<?> beanType) {
    return hasBlockingBeans.get()
        && !StringUtils.hasText(attribute.getQualifier())
        && !interceptorNamesManager()
        && !classNamesManager(beanType);
  }

  /** A {@code TransactionManagementConfigurer} gives its manager to the interceptor. */
  private boolean interceptorNamesManager() {
    return isOverridden
        || stock.getTransactionManager() != null
        || StringUtils.hasText((String) ReflectionUtils.invokeMethod(GET_MANAGER_NAME, stock));
  }

  private boolean classNamesManager(Class<?> beanType) {
    String qualifier = BeanFactoryAnnotationUtils.getQualifierValue(beanType);
    if (!StringUtils.hasText(qualifier)) {
      return false;
    }
    try {
      BeanFactoryAnnotationUtils.qualifiedBeanOfType(beans, TransactionManager.class, qualifier);
      return true;
    } catch (NoSuchBeanDefinitionException qualifiesSomethingElse) {
      return false;
    }
  }

  private boolean hasBean(Class<?> type) {
    return BeanFactoryUtils.beanNamesForTypeIncludingAncestors(beans, type, true, false).length > 0;
  }

  private static Method protectedMethod(String name, Class<?>... parameters) {
    Method method = requireNonNull(
        ReflectionUtils.findMethod(TransactionAspectSupport.class, name, parameters));
    ReflectionUtils.makeAccessible(method);
    return method;
  }
}
