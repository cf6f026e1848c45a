/**
 * Awaits Reactor's publishers in coroutines, and exposes coroutines as Mono and Flux.
 *
 * <p>Start with {@link dev.loopbridge.reactor.ReactorBridge}. The rest of this page has the rare
 * cases. Those under the first three headings hold for the RxJava bridge too.
 *
 * <h2>Threads</h2>
 *
 * <ul>
 *   <li>{@code subscribe} waits for the body and the tasks that it made ready, but for no other
 *       work of the loop. It waits a few milliseconds for a body that blocks, and a second for one
 *       that computes. It follows a task through its first eight {@code sleep(ZERO)}s. On a shared
 *       loop, it waits for 128 turns at most. Stream items, {@code request} and {@code cancel}
 *       never wait.
 *   <li>A {@code mono} that is awaited directly has its caller's stack, ThreadLocals and JDK locks.
 *       It gets a thread and a loop of its own if an operator or an assembly hook has wrapped it,
 *       or if it is nested over 64 deep. That loop shares the outer clock. After a cancel, the
 *       enclosing timeout or body still waits for its clean-up.
 *   <li>Bodies, tasks and {@code toThread} calls pass through the {@code onSchedule} hooks of
 *       Reactor and RxJava.
 *   <li>Registered ThreadLocals are not set while a subscriber is being signalled, since behind
 *       {@code share()} that may be another request's.
 *   <li>A body that is subscribed to on a Vert.x event loop, or by a task of such a body, belongs
 *       to that Vert.x context. A busy body lets the context's other work in between its turns.
 *       Once Vert.x has closed, the body runs on without it, so that clean-ups finish. This does
 *       not apply in {@code toThread}, {@code executeBlocking}, a worker verticle or {@code run},
 *       on virtual time, or to a loop that you pass.
 *   <li>A Vert.x context that holds the monitor of an open connection lends it to a body that needs
 *       it. Other threads can enter it too, and the context cannot go on while one is inside. The
 *       bridge finds the connection through private fields of Netty and Vert.x.
 *   <li>The context lends no other monitor, and none while it holds two, as in the handlers of two
 *       connections at once. It then warns, and goes on without the body, so the two can overlap.
 *       The manual's page on Vert.x says what to write.
 * </ul>
 *
 * <h2>Signals</h2>
 *
 * <ul>
 *   <li>A cancel that comes while the bridge is inside a source's {@code subscribe}, or inside the
 *       {@code request} of a third library's publisher, reaches that source as soon as the call
 *       allows.
 *   <li>A synchronous source that never signals is stopped up to 0.2 seconds after its owner's
 *       cancel, or after a {@code withTimeout} in the task that awaits it directly. Any other timeout
 *       comes when the source returns, and so does one around {@code toFuture} or an iterator.
 *   <li>If a subscriber's {@code onNext} throws, the body is cancelled, and then a direct
 *       subscriber gets that exception. An operator may drop all signals after such a throw. So
 *       behind an operator the exception is reported, and the signal is an {@code
 *       IllegalStateException}.
 *   <li>An error that is unread in the buffer of {@code iterate} when the subscriber cancels is
 *       logged at DEBUG.
 *   <li>{@code awaitLast} and {@code awaitList} request without bound, so they lose nothing of a
 *       source that cannot be slowed.
 *   <li>Also discarded are: an item that an error followed, one that waited in {@code emit}, the
 *       value of a {@code toFuture} that nobody read, and a value that a body, {@code shield},
 *       {@code toThread} or a stage produced after a cancel. A {@code Permit} among them is closed.
 *       {@code toMono} and {@code toFlux} never discard the result of a future that they only
 *       watch.
 * </ul>
 *
 * <h2>Netty's buffers</h2>
 *
 * <ul>
 *   <li>A copy is on the heap. You may release it, or pass it to {@code send}.
 *   <li>If an operator of yours has retained the original, releasing the copy releases the original
 *       only if that has a reference count of its own. WebSocket frames and aggregates have one.
 *       The chunks of an HTTP body have none with Netty 4.2's default allocator, so there the
 *       original leaks, and one warning is logged. The same goes for reactor-netty's {@code
 *       retain()} when {@code RxBridge}, {@code doOnNext} or {@code defer} hides it.
 *   <li>A buffer that arrives off Netty's threads, such as the content of a form part, is not
 *       copied.
 *   <li>If the chain copies form parts, or queues those that it has retained, the first part can
 *       take a second to arrive. Meanwhile the bridge checks that the source does not release it.
 * </ul>
 *
 * <h2>The Context</h2>
 *
 * <p>A downstream {@code onErrorContinue} is left out of a body's Context, as it would hide errors
 * from the body's {@code catch}. A registered ThreadLocal that the body clears is removed from the
 * Context of its awaits.
 */
@NullMarked
package dev.loopbridge.reactor;

import org.jspecify.annotations.NullMarked;
