package dev.loopbridge.spring.internal.web;

import java.lang.annotation.Annotation;
import java.lang.reflect.Type;
import org.jspecify.annotations.Nullable;
import org.springframework.core.GenericTypeResolver;
import org.springframework.core.MethodParameter;
import org.springframework.core.ResolvableType;
import reactor.core.publisher.Flux;

/** The return type of a handler that takes an {@code Output<T>}, as if it were {@code Flux<T>}. */
final class FluxReturnType extends MethodParameter {
  private final MethodParameter declared;
  private final Type flux;

  FluxReturnType(MethodParameter declared, MethodParameter output) {
    super(declared);
    this.declared = declared;
    Type resolved =
        GenericTypeResolver.resolveType(output.getGenericParameterType(), getContainingClass());
    ResolvableType item = ResolvableType.forType(resolved).getGeneric();
    this.flux = ResolvableType.forClassWithGenerics(Flux.class, item).getType();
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
