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
 * <p>A null result is an empty response. springdoc describes an {@code Output} as a {@code Flux}.
 *
 * <p>A scheduled method holds its scheduler's thread until it ends, and is cancelled at shutdown.
 * Boot's scheduler has one thread, unless you raise {@code spring.task.scheduling.pool.size}.
 *
 * <p>On a class, this applies to each handler and scheduled method that does not return a reactive
 * type. A class with no handler or scheduled method fails the start-up. So does a method that is
 * private, static or final, or in a final class. A lazy controller fails when it is first created.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.METHOD})
public @interface Suspending {}
