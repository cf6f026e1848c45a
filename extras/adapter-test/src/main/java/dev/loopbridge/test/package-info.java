/**
 * Support for tests. {@link dev.loopbridge.test.MigrationCheck} shows that a migrated method behaves
 * as its chain did, and {@link dev.loopbridge.test.CoroutineTest} lets JUnit's test methods await.
 *
 * <h2>The check's faults</h2>
 *
 * <ul>
 *   <li>{@code EMPTY} is skipped for a {@code Single}, a {@code Completable} and a call that is
 *       empty anyway.
 *   <li>If a fault leads to new calls, each of those gets a second fault. So a fake must also
 *       answer the calls that only a fault leads to, such as a fallback.
 *   <li>A call that is retried also gets its fault on every attempt. A method that is called often
 *       gets faults in its first three calls and in its last.
 *   <li>If calls of one method overlap and have no timeout, they are also all left unanswered. That
 *       shows a limit on them, if the fakes give more items than the limit.
 *   <li>The report has one difference for each method and fault. If the forms differ with no fault
 *       at all, it has only that one.
 * </ul>
 *
 * <h2>What the check compares</h2>
 *
 * <p>It gives one answer at a time, oldest call first, and waits until nothing runs. That is one
 * step.
 *
 * <ul>
 *   <li>Calls and cancels are compared in any order within a step. A call that is cancelled in the
 *       step that made it does not count. Signals are compared in order.
 *   <li>Times are virtual, so a timeout for each call differs from one overall. Where the chain
 *       waits for a random time, any wait will do.
 *   <li>Values are compared by their fields, less transient ones, and without {@code equals}. The
 *       class of a collection does not count, nor does the order of a set or map.
 *   <li>A time in a value is ignored if it changes from run to run. A UUID that changes is
 *       numbered, so that a key which is made again shows.
 *   <li>Exceptions are compared by class, message, fields and causes. The libraries word some in
 *       their own way, so the message is ignored for {@code TimeoutException}, {@code
 *       NoSuchElementException}, {@code NullPointerException}, {@code IndexOutOfBoundsException},
 *       {@code ClassCastException} and {@code CancellationException}.
 * </ul>
 *
 * <p>During a check, {@code toThread} calls and the work of schedulers run one at a time, and take
 * no virtual time. And {@code using} cancels its {@code acquire} with its caller, as {@code
 * usingWhen} does.
 *
 * <h2>What else the check cannot see</h2>
 *
 * <ul>
 *   <li>Work on threads that are not a scheduler's, such as a {@code CompletableFuture}'s. Virtual
 *       time does not wait for it, so put it behind the probe. Create any {@code EventLoop} inside
 *       the form.
 *   <li>The Context, unless a fake reads it. Threads, logs, and errors that reach no subscriber.
 *   <li>The inside of a lambda, anonymous object, proxy, mock or publisher that is passed as a
 *       value.
 *   <li>What comes late in an endless form. It cuts a form off after 2,000 steps or 10,000 items of
 *       a stream, and compares the first 100 steps and 300 items. It runs no timer beyond a year.
 * </ul>
 *
 * <h2>Virtual time of Reactor and RxJava</h2>
 *
 * <p>If a library's time scheduler is virtual at subscription, each call that wakes the body
 * returns only once its loop is idle and no {@code toThread} call runs, or after three seconds.
 * That covers {@code request}, {@code cancel} and any source's signal. A loop that you pass to a
 * builder keeps its own clock.
 */
@NullMarked
package dev.loopbridge.test;

import org.jspecify.annotations.NullMarked;
