package dev.loopbridge.spring.internal.web;

import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;
import org.springframework.core.MethodParameter;
import org.springframework.http.HttpStatusCode;
import org.springframework.util.ReflectionUtils;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.method.HandlerMethod;

/**
 * A {@code @Suspending} handler method, and the disguise in which WebFlux's own adapter sees it.
 *
 * <p>The starter needs that adapter's result, for the model and the controller's exception handlers.
 * A stand-in returns null, and the adapter then gives no result if the method has a {@code
 * @ResponseStatus} or takes the exchange or the response. So the disguise hides that annotation and
 * those parameters, and {@link HandlerCall} applies them later.
 */
final class SuspendingHandler {
  private final Class<?> controllerType;
  private final Method method;
  private final @Nullable HttpStatusCode status;
  private final HandlerMethod disguised;
  // A proxy is slow to make, so requests take turns with these.
  private final Queue<StandIn> idle = new ConcurrentLinkedQueue<>();

  SuspendingHandler(HandlerMethod mapped) {
    this.controllerType = mapped.getBeanType();
    this.method = mapped.getMethod();
    this.status = new WithStatus(mapped).status();
    ReflectionUtils.makeAccessible(method);

    StandIn first = borrowStandIn();
    this.disguised = new WithoutStatus(first.proxy(), method).createWithValidateFlags();
    MethodParameter[] parameters = disguised.getMethodParameters();
    for (int i = 0; i < parameters.length; i++) {
      if (WithheldParameter.isNeededFor(parameters[i].getParameterType())) {
        parameters[i] = new WithheldParameter(parameters[i]);
      }
    }
    giveBack(first);
  }

  Method method() {
    return method;
  }

  /** Returns the status that {@code @ResponseStatus} asks for, if any. */
  @Nullable
  HttpStatusCode status() {
    return status;
  }

  StandIn borrowStandIn() {
    StandIn standIn = idle.poll();
    return standIn != null ? standIn : new StandIn(controllerType, method);
  }

  /** Takes back a stand-in. WebFlux must have finished with it. */
  void giveBack(StandIn standIn) {
    idle.add(standIn);
  }

  /** Returns a handler that binds as {@code mapped} does, but whose call goes to the stand-in. */
  HandlerMethod redirectTo(HandlerMethod mapped, StandIn standIn) {
    return new StandInHandler(disguised, mapped, standIn);
  }

  /** WebFlux invokes the stand-in that the constructor got, and uses {@link #getBean} for all else. */
  private static final class StandInHandler extends HandlerMethod {
    private final HandlerMethod mapped;

    StandInHandler(HandlerMethod disguised, HandlerMethod mapped, StandIn standIn) {
      super(disguised, standIn.proxy(), false);
      this.mapped = mapped;
    }

    @Override
    public Object getBean() {
      return mapped.getBean(); // For @InitBinder, @ModelAttribute and @ExceptionHandler methods.
    }

    @Override
    public Class<?> getBeanType() {
      return mapped.getBeanType();
    }

    @Override
    public <A extends Annotation> @Nullable A getMethodAnnotation(Class<A> type) {
      return mapped.getMethodAnnotation(type);
    }
  }

  /** Hides the method's and the class's {@code @ResponseStatus} from HandlerMethod's constructor. */
  private static final class WithoutStatus extends HandlerMethod {
    WithoutStatus(Object bean, Method method) {
      super(bean, method);
    }

    @Override
    public <A extends Annotation> @Nullable A getMethodAnnotation(Class<A> type) {
      return type == ResponseStatus.class ? null : super.getMethodAnnotation(type);
    }

    @Override
    public Class<?> getBeanType() {
      return Object.class;
    }
  }

  /** Exposes the protected status of a HandlerMethod. */
  private static final class WithStatus extends HandlerMethod {
    WithStatus(HandlerMethod mapped) {
      super(mapped);
    }

    @Nullable
    HttpStatusCode status() {
      return getResponseStatus();
    }
  }
}
