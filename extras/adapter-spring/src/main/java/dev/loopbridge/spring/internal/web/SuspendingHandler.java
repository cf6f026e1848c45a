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
 * A {@code @Suspending} handler method, and how to show it to WebFlux's own adapter.
 *
 * <p>That adapter's result is the only way to the model and to the controller's exception handlers.
 * It gives none for a method that returns null, as a stand-in does, and has a {@code
 * @ResponseStatus} or takes the exchange or the response. So it is shown neither, and {@link
 * HandlerCall} sees to both.
 */
final class SuspendingHandler {
  private final Class<?> controllerType;
  private final Method method;
  private final @Nullable HttpStatusCode status;
  private final HandlerMethod shown;
  // A proxy is slow to make, so requests take turns with these.
  private final Queue<StandIn> idle = new ConcurrentLinkedQueue<>();

  SuspendingHandler(HandlerMethod mapped) {
    this.controllerType = mapped.getBeanType();
    this.method = mapped.getMethod();
    this.status = new WithStatus(mapped).status();
    ReflectionUtils.makeAccessible(method);

    StandIn first = borrowStandIn();
    this.shown = new WithoutStatus(first.proxy(), method).createWithValidateFlags();
    MethodParameter[] parameters = shown.getMethodParameters();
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

  /** Takes back a stand-in that nobody can call any more. */
  void giveBack(StandIn standIn) {
    idle.add(standIn);
  }

  /** Returns a handler that binds as {@code mapped} does, but whose call goes to the stand-in. */
  HandlerMethod rehearsal(HandlerMethod mapped, StandIn standIn) {
    return new Rehearsal(shown, mapped, standIn);
  }

  /** WebFlux calls the bean that this was built with, and asks it for the bean for all else. */
  private static final class Rehearsal extends HandlerMethod {
    private final HandlerMethod mapped;

    Rehearsal(HandlerMethod shown, HandlerMethod mapped, StandIn standIn) {
      super(shown, standIn.proxy(), false);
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

  /** Hides the two places where its constructor looks for a {@code @ResponseStatus}. */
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
