package dev.loopbridge.spring;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Runs a WebFlux handler or a {@code @Scheduled} method in a coroutine, so that it can await.
 *
 * <p>A handler behaves as one that returns {@code mono(...)}: it starts once its arguments are bound
 * and valid, has the request's Context, and is cancelled when the client disconnects. The response
 * waits for the tasks that it starts. To stream, return {@code void} and take an {@link
 * dev.loopbridge.Output Output}:
 *
 * <pre><code>
 * &#64;Suspending
 * &#64;GetMapping(path = "/prices", produces = TEXT_EVENT_STREAM_VALUE)
 * void prices(Output&lt;Price&gt; out) throws Exception {
 *   forEach(pricing.all(), out::emit);
 * }
 * </code></pre>
 *
 * <p>A scheduled method holds its scheduler's thread until it ends, and is cancelled at shutdown.
 *
 * <p>On a class, this applies to each handler and scheduled method that does not return a reactive
 * type. A class with no handler or scheduled method fails the start-up. Spring must be able to
 * override those methods. The methods that they call need no annotation.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.METHOD})
public @interface Suspending {}
