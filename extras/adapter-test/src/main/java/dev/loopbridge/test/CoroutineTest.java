package dev.loopbridge.test;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Runs test methods, and {@code @BeforeEach} and {@code @AfterEach} methods, as coroutines. Put it on
 * a class, or on a method beside {@code @Test} or {@code @ParameterizedTest}. It needs JUnit 5.12 or
 * later.
 *
 * <pre>{@code
 * @Test
 * @CoroutineTest
 * void findsTheKettle() throws Exception {
 *   assertEquals("Kettle", awaitSingle(store.find("kettle")).name());
 * }
 * }</pre>
 *
 * <p>Each method is the body of a {@code scope}, on JUnit's thread and a loop of its own. So it ends
 * when its tasks have, and its daemons are cancelled.
 *
 * <p>A task's failure that nobody reads fails the test: when the method ends, or once the test has
 * spent two seconds of real time suspended. A failure that reaches the loop's exception handler fails
 * the test at once. A test that expects such a failure sets a handler of its own.
 *
 * <p>When {@code @Timeout} ends a test, its exception carries {@code dumpTasks()} as a suppressed one.
 */
@Documented
@Inherited
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.METHOD})
@ExtendWith(CoroutineExtension.class)
public @interface CoroutineTest {
  /**
   * Whether the loop runs on {@code TimeSource.virtual()}. That clock does not wait for I/O, or for
   * the timers of Reactor and RxJava. The annotation that is nearest to the test decides.
   */
  boolean virtualTime() default false;
}
