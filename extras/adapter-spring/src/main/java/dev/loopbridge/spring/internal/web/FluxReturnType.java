package dev.loopbridge.spring.internal.web;

import dev.loopbridge.Output;
import java.lang.annotation.Annotation;
import java.lang.reflect.Type;
import org.jspecify.annotations.Nullable;
import org.springframework.core.GenericTypeResolver;
import org.springframework.core.MethodParameter;
import org.springframework.core.ResolvableType;
import org.springframework.web.method.HandlerMethod;
import reactor.core.publisher.Flux;

/** The return type of a handler that takes an {@code Output<T>}, as if it were {@code Flux<T>}. */
final class FluxReturnType extends MethodParameter {
  private final MethodParameter declared;
  private final Type flux;

  private FluxReturnType(MethodParameter declared, MethodParameter output) {
    super(declared);
    this.declared = declared;
    Type resolved =
        GenericTypeResolver.resolveType(output.getGenericParameterType(), getContainingClass());
    ResolvableType item = ResolvableType.forType(resolved).getGeneric();
    this.flux = ResolvableType.forClassWithGenerics(Flux.class, item).getType();
  }

  /** Returns null if the handler takes no Output. */
  static @Nullable FluxReturnType of(HandlerMethod handler) {
    for (MethodParameter parameter : handler.getMethodParameters()) {
      if (parameter.getParameterType() == Output.class) {
        return new FluxReturnType(handler.getReturnType(), parameter);
      }
    }
    return null;
  }

  @Override
  public Class<?> getParameterType() {
    return Flux.class;
  }

  @Override
  public Type getGenericParameterType() {
    return flux;
  }

  @Override
  public Class<?> getContainingClass() {
    return declared.getContainingClass();
  }

  @Override
  public <A extends Annotation> @Nullable A getMethodAnnotation(Class<A> type) {
    return declared.getMethodAnnotation(type);
  }

  @Override
  public <A extends Annotation> boolean hasMethodAnnotation(Class<A> type) {
    return declared.hasMethodAnnotation(type);
  }
}
