/**
 * asyncio's model in plain Java. Start with {@link dev.loopbridge.Async}, which is meant to be
 * imported statically.
 *
 * <p>A <b>coroutine</b> is ordinary code that may suspend. Any method becomes one by being called
 * from one. {@code Async.run} starts the first, and so does a subscription to a bridge's builder.
 *
 * <p>A {@linkplain dev.loopbridge.Task task} runs a coroutine beside others. The tasks of one
 * {@linkplain dev.loopbridge.EventLoop loop} take turns: one runs until it suspends, so they share
 * state without locks, and a blocking call holds them all up unless it is in {@code toThread}.
 *
 * <p>A <b>cancel</b> is a {@link dev.loopbridge.CancelledError}, thrown where the task is suspended
 * and passed to whatever it awaits. A {@code finally} block may still await; wrap one that must finish
 * in {@code uncancellable}. Timeouts, groups and races cancel their work, and wait for it to end.
 *
 * <p>A task's <b>owner</b> is the body in which it was started: that of a builder, {@code scope},
 * {@code run} or {@code loop.createTask}. A builder or {@code scope} waits for its tasks, cancels them
 * when it fails or is cancelled, and throws a failure that nobody read.
 *
 * <h2>Cancels, in detail</h2>
 *
 * <ul>
 *   <li>A cancel passes to what the task awaits: another task, the operands of a {@code gather}, a
 *       stage or a source. It never interrupts the task's thread.
 *   <li>An owner cancels a task together with all that the task started, once, and waits for it. So
 *       do {@code zip}, {@code race} and {@code EventLoop.close}.
 *   <li>{@code take}, {@code put}, {@code acquire} and {@code hasNext} throw an owner's cancel even
 *       if they need not wait. An await of a future that is done throws no cancel.
 *   <li>A {@code finally} block can start new tasks. The cancel that it is handling does not reach
 *       them. They are cancelled if they are still running when their creator ends.
 *   <li>A task that still runs ten seconds after its owner's cancel is logged and cancelled again.
 *       From then on its awaits subscribe to nothing and throw, at most ten times a second.
 *   <li>A timeout or task group that cancels its block also cancels the {@code toFuture}s and
 *       {@code iterate}s that the block began. The block's tasks are only abandoned.
 *   <li>A subscriber or a {@code CompletableFuture} sees a cancel as a {@code
 *       CancellationException}. {@code run} and {@code Future.result} throw the {@code
 *       CancelledError} itself.
 * </ul>
 *
 * <h2>Failures that nobody reads</h2>
 *
 * <p>Such a failure shows in {@code dumpTasks}. It is logged if its owner still runs ten seconds
 * later. With no builder or {@code scope} to fail, it goes to the exception handler: when {@code
 * run} ends, the loop closes or the future is garbage-collected. An exception that several
 * forgotten tasks share can be reported for each of them.
 *
 * <p>A block that returns a {@code Mono}, {@code Single}, {@code Maybe} or {@code Completable} and
 * has awaited nothing has forgotten its await. The timeouts, {@code within}, {@code scope}, {@code
 * uncancellable}, the concurrent maps and a task that nobody reads then fail with {@code
 * IllegalStateException}.
 *
 * <h2>Threads</h2>
 *
 * <p>A task's thread is a daemon, and has the context class loader of the task's creator. It
 * inherits no {@code InheritableThreadLocal} or {@code ScopedValue}. With {@code
 * loopbridge.threads=pooled}, idle threads end. The interrupt flag, the class loader and the
 * ThreadLocals that are registered with Micrometer never outlive a task.
 *
 * <h2>Smaller differences from asyncio</h2>
 *
 * <ul>
 *   <li>{@code run} inside a coroutine blocks the caller's loop. An interrupt cancels its body,
 *       where Python has Ctrl-C. It also cancels the tasks that are started during the final
 *       clean-up, and does not wait for a cancelled {@code toThread} call.
 *   <li>Registered ThreadLocals stand for {@code contextvars}. They are not copied to callbacks, or
 *       by {@code loop.createTask}.
 *   <li>A slow step that holds up its loop needs no debug mode to be logged. That happens after a
 *       second, while it still runs.
 *   <li>Timers with equal deadlines fire in the order in which they were set. So do equal
 *       priorities leave a queue.
 *   <li>A coroutine that is passed twice is two operands. One that is never used draws no warning.
 *   <li>Awaiting a stage that somebody else cancels throws {@code CancellationException}, which is
 *       an ordinary failure.
 *   <li>A {@code CancelledError} has no stack or message, and a {@code TimeoutException} no cause.
 *   <li>Tasks of one loop that await each other directly do not deadlock: the last await throws.
 *   <li>A task gets its default name when it is first asked for. The task of {@code run} is {@code
 *       main}.
 *   <li>The failure of a cancelled {@code toThread} call is reported, unless the interrupt caused
 *       it. {@code cancel()} on a failed future does not count as reading the failure.
 *   <li>If a resource fails to close during a cancel, that failure is suppressed in the {@code
 *       TimeoutException}, or reported when the task ends.
 *   <li>{@code gather} gives an unmodifiable list, and {@code waitUntil} gives lists in argument
 *       order.
 *   <li>A timeout inside a generator never hits its reader. Two readers share its items. Closing it
 *       throws {@code CancelledError} inside.
 *   <li>A closed and empty queue returns null from {@code poll()}.
 *   <li>There are no loop policies, task factories, eager tasks or signal handlers. Also missing
 *       are {@code Runner}, {@code cancelling}, {@code set_name}, {@code get_loop}, the {@code
 *       result} of {@code sleep}, {@code asend}, {@code athrow}, {@code LifoQueue}, a barrier's
 *       {@code reset} and {@code abort}, and {@code shutdown(immediate=True)}. An {@code
 *       AsyncSemaphore} serves as {@code BoundedSemaphore}, since a permit goes back only once.
 * </ul>
 */
@NullMarked
package dev.loopbridge;

import org.jspecify.annotations.NullMarked;
