package dev.loopbridge.contract;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ArgumentsSource;

/**
 * Runs a test of a {@link BridgeFixture} on each combination of its parameters, which are types of
 * {@link Form} or enums. The traits narrow the first parameter. If they leave none, the test fails.
 */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@ParameterizedTest(name = "{arguments}")
@ArgumentsSource(Combinations.class)
@ExtendWith(Combinations.class)
public @interface OnEach {
  /** The first parameter has all of these. */
  Trait[] with() default {};

  /** The first parameter has none of these. */
  Trait[] without() default {};

  /** If false, each value of each parameter is used, but not with every value of the others. */
  boolean crossed() default true;

  /** If true, the test is only for a bridge that {@linkplain Bridge#hasDiscardHook has one}. */
  boolean needsDiscardHook() default false;
}
