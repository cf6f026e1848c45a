package dev.loopbridge;

import static java.util.Objects.requireNonNull;

import dev.loopbridge.internal.diagnostics.TaskDump;
import dev.loopbridge.internal.scheduler.Unchecked;
import dev.loopbridge.internal.task.Block;
import dev.loopbridge.internal.task.CurrentTask;
import dev.loopbridge.internal.task.ForgottenAwait;
import dev.loopbridge.internal.task.InlineScope;
import dev.loopbridge.internal.task.TaskState;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The functions of asyncio, to be imported statically. What is {@code async def} there is a plain
 * call that suspends here, and what returns a future there returns one here.
 *
 * <p>All but {@code run} and {@code dumpTasks} must be called in a coroutine; those that return a
 * future may also be called in a loop callback. Any that suspends may throw {@link CancelledError}.
 * A negative duration is zero.
 *
 * <pre>{@code
 * String page = run(() -> {
 *   Task<String> header = createTask(() -> fetch("/header"));
 *   String body = withTimeout(ofSeconds(2), () -> fetch("/body"));
 *   return await(header) + body;
 * });
 * }</pre>
 */
public final class Async {
  private Async() {}

  /**
   * Runs {@code body} on the calling thread and a new loop; then cancels the tasks that are left and
   * waits for them. An interrupt of the caller cancels the body.
   *
   * <p>After an interrupt and the clean-up, this throws {@code InterruptedException}. If the body
   * returned or failed instead, so does this, with the interrupt flag set. A blocking call in the
   * body gets the interrupt itself.
   *
   * @throws IllegalStateException on a thread that Reactor or RxJava forbids to block
   */
  public static <T extends @Nullable Object> T run(Coroutine<T> body) throws Exception {
    return run(TimeSource.system(), body);
  }

  /** As {@link #run(Coroutine)}, for a body with no result. */
  public static void run(Coroutine.OfVoid body) throws Exception {
    run(TimeSource.system(), body);
  }

  /** As {@link #run(Coroutine)}, on the given time. */
  public static <T extends @Nullable Object> T run(TimeSource time, Coroutine<T> body)
      throws Exception {
    return Runner.run(requireNonNull(time, "time"), requireNonNull(body, "body"));
  }

  /** As {@link #run(TimeSource, Coroutine)}, for a body with no result. */
  public static void run(TimeSource time, Coroutine.OfVoid body) throws Exception {
    run(time, requireNonNull(body, "body").asCoroutine());
  }

  /** Returns the result of {@code awaitable}. A coroutine runs inline, in the caller's task. */
  public static <T extends @Nullable Object> T await(Awaitable<T> awaitable) throws Exception {
    requireNonNull(awaitable, "awaitable");
    CurrentTask.require("await()");
    return awaitable.await();
  }

  /** Returns the result of {@code stage}, unwrapped. Cancelling the caller cancels the stage. */
  public static <T extends @Nullable Object> T await(CompletionStage<T> stage) throws Exception {
    requireNonNull(stage, "stage");
    return StageSource.await(CurrentTask.require("await()"), stage);
  }

  /**
   * Returns a future of {@code stage}, for {@code gather}, {@code zip} or {@code race}. It needs no
   * thread, and is owned as a task is. Cancelling it cancels the stage.
   */
  public static <T extends @Nullable Object> Future<T> toFuture(CompletionStage<T> stage) {
    requireNonNull(stage, "stage");
    return new Future<>(StageSource.startOwned(CurrentTask.caller("toFuture()"), stage));
  }

  /** Suspends for {@code duration}. Zero lets all that is ready run once. */
  public static void sleep(Duration duration) {
    requireNonNull(duration, "duration");
    TaskState<?> task = CurrentTask.require("sleep()");
    if (Timeout.isImmediate(duration)) {
      task.suspension.yieldTurn();
    } else {
      task.suspension.await(new Sleep(task.loop, duration));
    }
  }

  /**
   * Starts {@code body} in the loop's next turn. In a subscription, the task is the body's work: the
   * last signal waits for it, and its failure is the subscription's unless somebody retrieves it.
   */
  public static <T extends @Nullable Object> Task<T> createTask(Coroutine<T> body) {
    requireNonNull(body, "body");
    return Caller.of("createTask()").start(null, body);
  }

  /** As {@link #createTask(Coroutine)}, for a body with no result. */
  public static Task<@Nullable Void> createTask(Coroutine.OfVoid body) {
    return createTask(requireNonNull(body, "body").asCoroutine());
  }

  /** As {@link #createTask(Coroutine)}, with a name for task dumps. */
  public static <T extends @Nullable Object> Task<T> createTask(String name, Coroutine<T> body) {
    requireNonNull(name, "name");
    requireNonNull(body, "body");
    return Caller.of("createTask()").start(name, body);
  }

  /** As {@link #createTask(String, Coroutine)}, for a body with no result. */
  public static Task<@Nullable Void> createTask(String name, Coroutine.OfVoid body) {
    return createTask(name, requireNonNull(body, "body").asCoroutine());
  }

  /**
   * Starts a helper, such as a heartbeat, that is cancelled when its owner's body ends; or, if that
   * has ended already, when the calling task does.
   *
   * <p>In a builder or {@code scope}, its failure fails the body at once, unless a task is awaiting
   * it. A daemon that a loop callback starts lasts until the loop closes.
   */
  public static Task<@Nullable Void> createDaemonTask(Coroutine.OfVoid body) {
    requireNonNull(body, "body");
    return Caller.of("createDaemonTask()").start(null, body.asCoroutine(), true);
  }

  /** As {@link #createDaemonTask(Coroutine.OfVoid)}, with a name for task dumps. */
  public static Task<@Nullable Void> createDaemonTask(String name, Coroutine.OfVoid body) {
    requireNonNull(name, "name");
    requireNonNull(body, "body");
    return Caller.of("createDaemonTask()").start(name, body.asCoroutine(), true);
  }

  /** Returns {@code awaitable} if it is a future, and otherwise starts it as a task. */
  public static <T extends @Nullable Object> Future<T> ensureFuture(Awaitable<T> awaitable) {
    requireNonNull(awaitable, "awaitable");
    return Caller.of("ensureFuture()").ensureFuture(awaitable);
  }

  /** Returns the caller's task. */
  public static Task<?> currentTask() {
    return Task.of(CurrentTask.caller("currentTask()"));
  }

  /**
   * Runs the operands side by side, and returns a future of their values in argument order. It fails
   * with the first failure and leaves the others running, where {@code zip} would cancel them.
   * Cancelling it cancels them all.
   */
  @SafeVarargs
  @SuppressWarnings("varargs")
  public static <T extends @Nullable Object> Future<List<T>> gather(
      Awaitable<? extends T>... operands) {
    return Gather.values(Arrays.asList(requireNonNull(operands, "operands")));
  }

  /** As {@link #gather(Awaitable...)}, in iteration order. */
  public static <T extends @Nullable Object> Future<List<T>> gather(
      Collection<? extends Awaitable<? extends T>> operands) {
    return Gather.values(operands);
  }

  /** As {@link #gather(Awaitable...)}, but waits for all operands and lists their failures too. */
  @SafeVarargs
  @SuppressWarnings("varargs")
  public static <T extends @Nullable Object> Future<List<Outcome<T>>> gatherSettled(
      Awaitable<? extends T>... operands) {
    return Gather.outcomes(Arrays.asList(requireNonNull(operands, "operands")));
  }

  /** As {@link #gatherSettled(Awaitable...)}, in iteration order. */
  public static <T extends @Nullable Object> Future<List<Outcome<T>>> gatherSettled(
      Collection<? extends Awaitable<? extends T>> operands) {
    return Gather.outcomes(operands);
  }

  /**
   * Awaits {@code operand}, a coroutine in the caller's task. Past {@code limit} it cancels the
   * operand and waits for its clean-up. Null is no limit, and zero never starts a coroutine.
   *
   * @throws java.util.concurrent.TimeoutException if that cancel ended the operand
   */
  public static <T extends @Nullable Object> T waitFor(
      Awaitable<T> operand, @Nullable Duration limit) throws Exception {
    requireNonNull(operand, "operand");
    return Timeout.waitFor(operand, limit);
  }

  /** As {@link #waitFor(Awaitable, Duration)}, for a body with no result. */
  public static void waitFor(Coroutine.OfVoid body, @Nullable Duration limit) throws Exception {
    waitFor(requireNonNull(body, "body").asCoroutine(), limit);
  }

  /**
   * Runs {@code body} in the caller's task, and cancels it at {@code limit}. With zero, the body runs
   * as far as its first suspension. Null is no limit.
   *
   * <p>Timeouts nest, and each turns only its own cancel into an exception. A slow clean-up makes
   * the exception late.
   *
   * @throws java.util.concurrent.TimeoutException if that cancel ended the body
   */
  public static <T extends @Nullable Object> T withTimeout(
      @Nullable Duration limit, Coroutine<T> body) throws Exception {
    requireNonNull(body, "body");
    return Timeout.withTimeout("withTimeout()", limit, body);
  }

  /** As {@link #withTimeout(Duration, Coroutine)}, for a body with no result. */
  public static void withTimeout(@Nullable Duration limit, Coroutine.OfVoid body) throws Exception {
    withTimeout(limit, requireNonNull(body, "body").asCoroutine());
  }

  /**
   * As {@link #withTimeout(Duration, Coroutine)}, but empty if this limit ends the body, or if the
   * result is null. A {@code TimeoutException} from inside the body is thrown like any other failure.
   */
  public static <T> Optional<T> withTimeoutOrEmpty(
      @Nullable Duration limit, Coroutine<? extends @Nullable T> body) throws Exception {
    return Timeout.orEmpty("withTimeoutOrEmpty()", limit, requireNonNull(body, "body"));
  }

  /**
   * As {@link #withTimeout(Duration, Coroutine)}, with a limit that the body can move.
   *
   * <pre>{@code
   * int received = withDeadline(idleLimit, deadline -> {
   *   int count = 0;
   *   for (Message message : inbox) {
   *     deadline.reschedule(idleLimit);
   *     count++;
   *   }
   *   return count;
   * });
   * }</pre>
   */
  public static <T extends @Nullable Object> T withDeadline(
      @Nullable Duration limit, AsyncFunction<Deadline, T> body) throws Exception {
    return Timeout.withDeadline("withDeadline()", limit, requireNonNull(body, "body"));
  }

  /** As {@link #withDeadline}, for a body with no result. */
  public static void runWithDeadline(@Nullable Duration limit, AsyncConsumer<Deadline> body)
      throws Exception {
    requireNonNull(body, "body");
    Timeout.withDeadline("runWithDeadline()", limit, deadline -> {
      body.accept(deadline);
      return Unchecked.cast(null);
    });
  }

  /**
   * Runs {@code body} in the caller's task, where no cancel from outside reaches it or the work that
   * it starts. Such a cancel comes at the first await afterwards. Timeouts, groups and races inside
   * it work as ever.
   */
  public static <T extends @Nullable Object> T uncancellable(Coroutine<T> body) throws Exception {
    requireNonNull(body, "body");
    String call = "uncancellable()";
    return Block.uncancellable(
        CurrentTask.require(call), () -> ForgottenAwait.check(call, body::await));
  }

  /** As {@link #uncancellable(Coroutine)}, for a body with no result. */
  public static void uncancellable(Coroutine.OfVoid body) throws Exception {
    uncancellable(requireNonNull(body, "body").asCoroutine());
  }

  /**
   * Runs {@code body} on the caller's thread, as the owner of the work that it starts. When the body
   * returns, this cancels its daemons, waits for the rest, and throws a failure that nobody read. If
   * the body throws or the caller is cancelled, it cancels all that work and waits for it.
   */
  public static <T extends @Nullable Object> T scope(Coroutine<T> body) throws Exception {
    requireNonNull(body, "body");
    String call = "scope()";
    TaskState<?> caller = CurrentTask.require(call);
    return InlineScope.run(
        caller,
        caller.unread(),
        caller.environment(),
        () -> ForgottenAwait.check(call, body::await),
        UnaryOperator.identity());
  }

  /** As {@link #scope(Coroutine)}, for a body with no result. */
  public static void scope(Coroutine.OfVoid body) throws Exception {
    scope(requireNonNull(body, "body").asCoroutine());
  }

  /**
   * Returns a future that ends as {@code operand} does, and can be cancelled without it. A pending
   * operand and the work that it started leave their owner: no subscription waits for them or
   * cancels them. A coroutine's value is discarded if the returned future was cancelled.
   */
  public static <T extends @Nullable Object> Future<T> shield(Awaitable<T> operand) {
    return Shield.of(requireNonNull(operand, "operand"));
  }

  /** As {@link #shield(Awaitable)}, for a body with no result. */
  public static Future<@Nullable Void> shield(Coroutine.OfVoid body) {
    return shield(requireNonNull(body, "body").asCoroutine());
  }

  /**
   * Suspends until {@code condition} holds or {@code limit} passes: {@code asyncio.wait}. It throws
   * no operand's failure and cancels none, even when the caller is cancelled. Null is no limit.
   *
   * @throws IllegalArgumentException if there are no futures
   */
  public static <T extends @Nullable Object> WaitResult<T> waitUntil(
      ReturnWhen condition,
      Collection<? extends Future<? extends T>> futures,
      @Nullable Duration limit) {
    requireNonNull(condition, "condition");
    return WaitUntil.await(CurrentTask.require("waitUntil()"), condition, futures, limit);
  }

  /** Starts the operands, and yields each one's future when it is done. Closing cancels none. */
  public static <T extends @Nullable Object> AsyncIterator<Future<T>> asCompleted(
      Collection<? extends Awaitable<T>> operands) {
    return asCompleted(operands, null);
  }

  /**
   * As {@link #asCompleted(Collection)}. Past {@code limit}, it yields for each operand that is left
   * a future that has failed with {@link java.util.concurrent.TimeoutException}. Null is no limit.
   */
  public static <T extends @Nullable Object> AsyncIterator<Future<T>> asCompleted(
      Collection<? extends Awaitable<T>> operands, @Nullable Duration limit) {
    return new AsCompleted<>(CurrentTask.caller("asCompleted()"), operands, limit);
  }

  /** Runs {@code body} with a new {@link TaskGroup}, and returns when all its tasks have ended. */
  public static <T extends @Nullable Object> T taskGroup(TaskGroup.Body<T> body) throws Exception {
    requireNonNull(body, "body");
    return TaskGroup.run(CurrentTask.require("taskGroup()"), body);
  }

  /** As {@link #taskGroup}, for a body with no result. */
  public static void runTaskGroup(TaskGroup.VoidBody body) throws Exception {
    requireNonNull(body, "body");
    TaskGroup.run(CurrentTask.require("runTaskGroup()"), group -> {
      body.run(group);
      return Unchecked.cast(null);
    });
  }

  /**
   * Returns an async generator. {@code producer} starts at the first {@code hasNext}, in a task of
   * its own, and each {@code emit} returns when the next item is asked for. Closing the iterator
   * cancels the producer and waits for its clean-up.
   */
  public static <T> AsyncIterator<T> generate(Producer<T> producer) {
    requireNonNull(producer, "producer");
    return new Generator<>(CurrentTask.caller("generate()"), producer);
  }

  /**
   * Runs blocking {@code work} on a platform thread while the loop goes on. Cancelling the caller
   * interrupts that thread, and does not wait for it. The caller suspends however quick the work is.
   *
   * <p>At most 256 such calls run at once, and further ones wait. A cancelled call keeps its place
   * until its work returns. A task that {@code work} starts needs no place for its own calls while
   * {@code work} is running, unless a scheduler's thread comes between the two.
   */
  public static <T extends @Nullable Object> T toThread(Callable<T> work) throws Exception {
    requireNonNull(work, "work");
    return BlockingCall.await(CurrentTask.require("toThread()"), null, work);
  }

  /** As {@link #toThread(Callable)}, for work with no result. */
  public static void toThread(Coroutine.OfVoid work) throws Exception {
    toThread(requireNonNull(work, "work").asCoroutine()::await);
  }

  /**
   * As {@link #toThread(Callable)}, on a thread of {@code executor} and with no limit but its own.
   *
   * <p>Virtual threads suit many calls at once, and socket reads that an interrupt should end.
   */
  public static <T extends @Nullable Object> T toThread(Executor executor, Callable<T> work)
      throws Exception {
    requireNonNull(executor, "executor");
    requireNonNull(work, "work");
    return BlockingCall.await(CurrentTask.require("toThread()"), executor, work);
  }

  /** As {@link #toThread(Executor, Callable)}, for work with no result. */
  public static void toThread(Executor executor, Coroutine.OfVoid work) throws Exception {
    toThread(executor, requireNonNull(work, "work").asCoroutine()::await);
  }

  /**
   * Runs the operands side by side and combines their values. At the first failure, or if the caller
   * is cancelled, it cancels the others and waits for them before it throws. The combiner runs in the
   * caller's task, and may await.
   */
  public static <A extends @Nullable Object, B extends @Nullable Object, R extends @Nullable Object>
      R zip(
          Awaitable<A> first,
          Awaitable<B> second,
          Combiner2<? super A, ? super B, ? extends R> combiner)
          throws Exception {
    requireNonNull(combiner, "combiner");
    List<?> values = ZipOrRace.zip(first, second);
    return combiner.apply(Unchecked.<A>cast(values.get(0)), Unchecked.<B>cast(values.get(1)));
  }

  /** As {@link #zip(Awaitable, Awaitable, Combiner2)}, for three operands. */
  public static <
          A extends @Nullable Object,
          B extends @Nullable Object,
          C extends @Nullable Object,
          R extends @Nullable Object>
      R zip(
          Awaitable<A> first,
          Awaitable<B> second,
          Awaitable<C> third,
          Combiner3<? super A, ? super B, ? super C, ? extends R> combiner)
          throws Exception {
    requireNonNull(combiner, "combiner");
    List<?> values = ZipOrRace.zip(first, second, third);
    return combiner.apply(
        Unchecked.<A>cast(values.get(0)),
        Unchecked.<B>cast(values.get(1)),
        Unchecked.<C>cast(values.get(2)));
  }

  /** As {@link #zip(Awaitable, Awaitable, Combiner2)}, for four operands. */
  public static <
          A extends @Nullable Object,
          B extends @Nullable Object,
          C extends @Nullable Object,
          D extends @Nullable Object,
          R extends @Nullable Object>
      R zip(
          Awaitable<A> first,
          Awaitable<B> second,
          Awaitable<C> third,
          Awaitable<D> fourth,
          Combiner4<? super A, ? super B, ? super C, ? super D, ? extends R> combiner)
          throws Exception {
    requireNonNull(combiner, "combiner");
    List<?> values = ZipOrRace.zip(first, second, third, fourth);
    return combiner.apply(
        Unchecked.<A>cast(values.get(0)),
        Unchecked.<B>cast(values.get(1)),
        Unchecked.<C>cast(values.get(2)),
        Unchecked.<D>cast(values.get(3)));
  }

  /**
   * Returns the value, or throws the failure, of the first operand to end, once the others have been
   * cancelled and have ended. A loser takes no item or permit, so {@code race(a::take, b::take)} is a
   * select. Once an operand has won, a timeout or {@code cancel()} is left for the next await.
   *
   * @throws IllegalArgumentException if there are no operands
   */
  @SafeVarargs
  @SuppressWarnings("varargs")
  public static <T extends @Nullable Object> T race(Awaitable<? extends T>... operands)
      throws Exception {
    return ZipOrRace.race(Arrays.asList(requireNonNull(operands, "operands")));
  }

  /** As {@link #race(Awaitable...)}. */
  public static <T extends @Nullable Object> T race(
      Collection<? extends Awaitable<? extends T>> operands) throws Exception {
    return ZipOrRace.race(operands);
  }

  /**
   * Applies {@code function} to each item, in at most {@code maxConcurrency} tasks at a time, and
   * returns the results in input order, nulls included. It fails as a {@link TaskGroup} does.
   *
   * <p>Items are taken as there is room, so they may come from an {@link AsyncIterator}, which is
   * closed at the end whatever happens. The calls share threads as those of a pool do, and the items
   * are taken on those threads.
   */
  public static <T extends @Nullable Object, R extends @Nullable Object> List<R> mapConcurrent(
      Iterable<T> items, int maxConcurrency, AsyncFunction<T, R> function) throws Exception {
    return MapConcurrent.toList(items, maxConcurrency, function);
  }

  /** As {@link #mapConcurrent}, but keeps no results, so the items may be endless. */
  public static <T extends @Nullable Object> void forEachConcurrent(
      Iterable<T> items, int maxConcurrency, AsyncConsumer<T> action) throws Exception {
    MapConcurrent.forEach(items, maxConcurrency, action);
  }

  /**
   * As {@link #mapConcurrent}, but returns at once, and yields the results in input order, without
   * nulls. Running calls and unread results together never exceed {@code maxConcurrency}.
   *
   * <p>A failure cancels the other calls, and is thrown after the results that are ready. Closing the
   * iterator cancels the calls, waits for their clean-up, discards unread results, and throws a
   * failure that no read has. A cancel of the block that opened it closes it too; one of a single read
   * does not.
   *
   * <pre>{@code
   * try (AsyncIterator<Page> pages = mapOrdered(urls, 8, url -> await(fetch(url)))) {
   *   for (Page page : pages) {
   *     index.add(page);
   *   }
   * }
   * }</pre>
   */
  public static <T extends @Nullable Object, R> AsyncIterator<R> mapOrdered(
      Iterable<T> items, int maxConcurrency, AsyncFunction<T, @Nullable R> function) {
    return MapIterator.start(items, maxConcurrency, function, true);
  }

  /** As {@link #mapOrdered}, with each result as soon as its call ends. */
  public static <T extends @Nullable Object, R> AsyncIterator<R> mapUnordered(
      Iterable<T> items, int maxConcurrency, AsyncFunction<T, @Nullable R> function) {
    return MapIterator.start(items, maxConcurrency, function, false);
  }

  /**
   * Describes every live task of every loop, as a tree: its name, its owner, what it awaits and for
   * how long, and its stack. Any thread may call this. The text is for people, and may change.
   */
  public static String dumpTasks() {
    return TaskDump.ofAllLoops();
  }
}
