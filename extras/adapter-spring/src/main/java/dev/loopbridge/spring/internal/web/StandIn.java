package dev.loopbridge.spring.internal.web;

import java.lang.reflect.Array;
import java.lang.reflect.Method;
import org.aopalliance.intercept.MethodInterceptor;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.util.ReflectionUtils;

/** An object of a controller's type that records a call, and runs none of the controller's code. */
final class StandIn {
  private final Object proxy;
  // The recorded call of the one request that has borrowed this stand-in.
  private volatile @Nullable Object @Nullable [] arguments;

  StandIn(Class<?> controllerType, Method handler) {
    Object noResult = defaultValue(handler.getReturnType());
    ProxyFactory factory = new ProxyFactory();
    factory.setTargetClass(controllerType);
    factory.setProxyTargetClass(true);
    factory.addAdvice((MethodInterceptor) call -> {
      if (ReflectionUtils.isToStringMethod(call.getMethod())) {
        return "a stand-in for " + controllerType.getName();
      }
      arguments = call.getArguments();
      return noResult;
    });
    this.proxy = factory.getProxy(controllerType.getClassLoader());
  }

  Object proxy() {
    return proxy;
  }

  /** Returns and forgets the arguments of the call, or returns null if there was no call. */
  @Nullable
  Object @Nullable [] takeArguments() {
    @Nullable Object[] taken = arguments;
    arguments = null;
    return taken;
  }

  private static @Nullable Object defaultValue(Class<?> type) {
    return type == void.class ? null : Array.get(Array.newInstance(type, 1), 0);
  }
}
