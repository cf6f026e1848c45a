/**
 * The Spring Boot starter: controllers and services that suspend, and return plain values.
 *
 * <p>Start with {@link dev.loopbridge.spring.Suspending}. The rest of this page has the rare cases.
 * A <i>plain</i> method returns no publisher or {@code CompletionStage}.
 *
 * <h2>Advice</h2>
 *
 * <ul>
 *   <li>If a cancel is thrown inside a call to a proxied bean, the call throws it. That holds if
 *       advice catches or wraps the cancel, and if the method itself catches it. A value that the
 *       cancel replaces is discarded, and a failure is reported. {@code publishEvent} likewise
 *       throws the cancel of a listener.
 *   <li>Advice that retries must let a {@code CancelledError} through. The starter cannot guard a
 *       frozen or opaque proxy.
 *   <li>{@code @Cacheable(sync = true)}, {@code @Retryable} and {@code @ConcurrencyLimit} would
 *       block the other tasks, or retry a cancel. A method that declares {@code throws Exception}
 *       is refused before it runs. Any other is refused when it tries to suspend. On a {@code
 *       @Suspending} method they fail the start-up. {@code @ConcurrencyLimit} works with {@code
 *       policy = REJECT}, and Boot 4's {@code @Retryable} on a method that returns {@code
 *       mono(...)}.
 *   <li>A plain method of an HTTP interface would send its request without the Context, and ignore
 *       a cancel. It is refused before anything is sent, wherever Reactor refuses {@code block()}.
 *       Only a client that is a bean is checked.
 *   <li>{@code @Transactional}, {@code @PreAuthorize} and {@code @PostAuthorize} await. So other
 *       tasks can run during such a call, even if the method never suspends.
 *   <li>{@code @Timed} and {@code @Observed} record a cancel as the error {@code CancelledError}.
 * </ul>
 *
 * <h2>Transactions of plain methods</h2>
 *
 * <ul>
 *   <li>A cancel never cuts the begin, commit or rollback short. The tasks share one connection.
 *   <li>A task or {@code toFuture} is <i>unfinished</i> if it is still running, or has failed
 *       unread. Daemons do not count. Nor do the operands that {@code zip}, {@code race},
 *       {@code forEachConcurrent} or {@code mapConcurrent} cancelled before it threw, or a task
 *       that a timeout cancelled. As in a chain, {@code noRollbackFor} commits what those had
 *       written.
 *   <li>If you catch the timeout of a block that started tasks, the transaction commits, and those
 *       tasks are abandoned. Put a {@code scope} inside the block.
 *   <li>If you catch the failure of a method that joined the transaction, it rolls back with {@code
 *       UnexpectedRollbackException}. To go on, give that method {@code REQUIRES_NEW} or {@code
 *       NESTED}.
 *   <li>While one task is in {@code REQUIRES_NEW} or {@code NOT_SUPPORTED}, the others stay in the
 *       outer transaction. Two tasks must not be in {@code NESTED} at once. If the rollback to a
 *       savepoint takes another task's statements with it, the whole transaction rolls back.
 *   <li>Where {@code SUPPORTS}, {@code NOT_SUPPORTED} or {@code NEVER} runs without a transaction,
 *       each statement borrows its own connection. With {@code readOnly} or an {@code isolation},
 *       the method gets Spring's empty transaction instead, which holds one connection.
 *   <li>A method that names no manager is refused while a {@code DataSource} or {@code
 *       PlatformTransactionManager} bean exists, unless a {@code TransactionManagementConfigurer}
 *       chooses the default.
 *   <li>Also refused are a method that returns a publisher as {@code Object} or inside a {@code
 *       ResponseEntity}, and one under your own {@code TransactionInterceptor} that overrides
 *       {@code invoke} or {@code invokeWithinTransaction}.
 *   <li>When Reactor refuses {@code block()}, it has already subscribed without the transaction.
 *       That statement may still commit by itself.
 *   <li>{@code @DataR2dbcTest} loads the starter.
 * </ul>
 *
 * <h2>Transactional events</h2>
 *
 * <ul>
 *   <li>Each listener is a {@code scope}, in its {@code @Order}. A publisher or stage that it
 *       returns is awaited.
 *   <li>A {@code BEFORE_COMMIT} listener runs after the method's tasks. Its failure rolls back,
 *       whatever {@code noRollbackFor} says.
 *   <li>Later listeners run once the connection is back in the pool, with the caller's Context.
 *       Give a slow one a {@code withTimeout} of its own.
 *   <li>As in Spring, a rollback to a savepoint does not take back events.
 *   <li>If an operator or a {@code Mono} method began the transaction, Spring runs the listeners.
 *       They are not in a coroutine, and a {@code Mono} that they return is not awaited.
 * </ul>
 *
 * <h2>Work that outlives a transaction</h2>
 *
 * <ul>
 *   <li>Until the transaction ends, the statements of shielded work are part of it. Later ones
 *       commit by themselves. But once a rollback has undone a statement of that work, even a
 *       query, its later statements fail.
 *   <li>If a commit fails, a statement that shielded work sends before that is known can still
 *       commit.
 *   <li>Shared work, as under {@code cache()}, is not waited for. Its later statements commit by
 *       themselves.
 * </ul>
 *
 * <h2>Transactions of Mono methods and operators</h2>
 *
 * <p>These need only {@code adapter-reactor}.
 *
 * <ul>
 *   <li>The commit or rollback waits for a cancelled body's clean-up. After ten seconds it logs a
 *       warning and goes on, and the body's statements fail.
 *   <li>An exception that commits also commits what the body's unfinished tasks had written.
 *   <li>Where a timeout can strike, put {@code NESTED} on a plain method. Spring's reactive {@code
 *       NESTED} does not wait at its savepoint, so a {@code finally} write can land after the
 *       rollback, and the next savepoint can be released by mistake.
 *   <li>As in any chain, a cancel during BEGIN can cost the pool that connection. {@code within}
 *       holds such a cancel back, but only if the transaction's operator is not inside a {@code
 *       flatMap}.
 *   <li>If a plain method joins such a transaction and you catch its failure, the commit fails with
 *       {@code IllegalStateException}.
 * </ul>
 *
 * <h2>Security</h2>
 *
 * <ul>
 *   <li>{@code @PostAuthorize} checks a null result too. A result from {@code
 *       @HandleAuthorizationDenied} becomes the only item of an {@code Output}.
 *   <li>A check that cannot be made throws {@code IllegalStateException}: outside a coroutine, on a
 *       publisher that a plain method returns, or under a reactive authorization advisor of your
 *       own.
 *   <li>Spring's reactive method security ignores {@code @Secured}, as it does on a {@code Mono}
 *       method. The servlet world's {@code SecurityContextHolder} is empty.
 * </ul>
 *
 * <h2>resilience4j</h2>
 *
 * <p>A fallback may await. A cancel returns the permit of a circuit breaker or bulkhead, but
 * resilience4j cannot take back that of a rate limiter. {@code @TimeLimiter} is {@code withTimeout}
 * around the whole call, and its {@code TimeoutException} is an ordinary failure. If the limit passes
 * during a commit or its later listeners, and the method awaits nothing more, the call succeeds. A
 * refusal reaches no fallback. Outside a coroutine, the annotations work as they always did.
 *
 * <h2>Logging and buffers</h2>
 *
 * <ul>
 *   <li>A body's MDC does not depend on {@code spring.reactor.context-propagation=auto}. Keep that
 *       setting while you still log from operators. An MDC key that is not registered stays with
 *       the task that set it.
 *   <li>A handler's Context has a discard hook that releases buffers. Its {@code PartEvent}s are on
 *       the heap, so those that are never read do not leak.
 *   <li>To check a service, abort uploads under {@code -Dio.netty.leakDetection.level=paranoid}.
 *       r2dbc-postgresql 1.1.3 itself can leak the parameters of a statement that is cancelled
 *       before it is sent.
 * </ul>
 *
 * <h2>Shutdown</h2>
 *
 * <ul>
 *   <li>Running scheduled methods are cancelled and awaited first. Then come the handlers that
 *       outlast the grace period, whose clients get a 503 if the response has not begun. Last, an
 *       R2DBC pool waits for every cancelled task, and gives other tasks one second. Each wait
 *       gives up after ten seconds, and logs a task dump.
 *   <li>Cancel your background subscriptions when their beans are destroyed, so that their clean-up
 *       still has the pool.
 *   <li>reactor-netty cancels no handler whose client leaves during the grace period. One that
 *       returns {@code mono(...)} then runs on, as a chain does.
 * </ul>
 */
@NullMarked
package dev.loopbridge.spring;

import org.jspecify.annotations.NullMarked;
