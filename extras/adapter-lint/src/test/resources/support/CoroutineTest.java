package dev.loopbridge.test;

/** Stands in for adapter-test's annotation, which the check knows only by name. */
public @interface CoroutineTest {
  boolean virtualTime() default false;
}
