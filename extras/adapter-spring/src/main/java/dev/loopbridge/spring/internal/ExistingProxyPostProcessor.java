package dev.loopbridge.spring.internal;

import org.springframework.aop.Advisor;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.framework.AopInfrastructureBean;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.config.SmartInstantiationAwareBeanPostProcessor;

/**
 * Adds an advisor to beans that have a proxy anyway, and never makes a proxy. It is unordered, so it
 * runs after Spring's post-processors, and finds their advice in place.
 */
public abstract class ExistingProxyPostProcessor
    implements SmartInstantiationAwareBeanPostProcessor {
  protected abstract void advise(Advised proxy);

  /** In a circular reference, this is the only time that post-processors see the proxy. */
  @Override
  public final Object getEarlyBeanReference(Object bean, String name) {
    return postProcessAfterInitialization(bean, name);
  }

  @Override
  public final Object postProcessAfterInitialization(Object bean, String name) {
    if (AopUtils.isAopProxy(bean)
        && bean instanceof Advised proxy
        && !(bean instanceof AopInfrastructureBean)) {
      advise(proxy);
    }
    return bean;
  }

  /** Adds {@code advisor}, unless the proxy has it already or is frozen. */
  protected static void insert(Advised proxy, int index, Advisor advisor) {
    if (!proxy.isFrozen() && proxy.indexOf(advisor) < 0) {
      proxy.addAdvisor(index, advisor);
    }
  }
}
