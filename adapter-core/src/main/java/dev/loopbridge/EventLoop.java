package dev.loopbridge;

import static java.util.Objects.requireNonNull;

import dev.loopbridge.internal.scheduler.Headroom;
import dev.loopbridge.internal.scheduler.HookedWork;
import dev.loopbridge.internal.scheduler.RunOn;
import dev.loopbridge.internal.scheduler.ThreadLocals;
import dev.loopbridge.internal.task.CurrentTask;
import dev.loopbridge.internal.task.Loop;
import dev.loopbridge.internal.task.TaskState;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs tasks and callbacks one at a time, first in, first out. A loop is always running, and holds
 * no thread while it is idle, so it need not be closed. Any thread may call any method.
 *
 * <p>Each subscription to a bridge's builder has a loop of its own, unless you pass it one to share,
 * or await a one-value builder directly, which runs on the caller's. State that only the tasks of one
 * loop touch needs no lock:
 *
 * <pre>{@code
 * EventLoop loop = EventLoop.create();
 * Map<String, Integer> visits = new HashMap<>();
 * Mono<Integer> visit = mono(loop, () -> visits.merge(await(userName), 1, Integer::sum));
 * }</pre>
 */
public final class EventLoop implements Executor, AutoCloseable {
  final Loop loop;

  private EventLoop(Loop loop) {
    this.loop = loop;
  }

  /** Returns a new loop on real time. */
  public static EventLoop create() {
    return create(TimeSource.system());
  }

  /** Returns a new loop that takes its time from {@code time}. */
  public static EventLoop create(TimeSource time) {
    return requireNonNull(time, "time").newLoop().handle(EventLoop::new);
  }

  /**
   * Returns the loop of the calling coroutine or loop callback.
   *
   * @throws IllegalStateException if the caller is neither
   */
  public static EventLoop current() {
    return CurrentTask.loopEvenInOperator("EventLoop.current()").handle(EventLoop::new);
  }

  /** Returns the time on this loop's clock. */
  public LoopTime time() {
    return new LoopTime(loop.clock.now());
  }

  /**
   * Runs {@code callback} in the next turn. A callback cannot suspend, sees no task's ThreadLocals,
   * and throws to the exception handler.
   */
  public Handle callSoon(Runnable callback) {
    return new Handle(loop.submit(RunOn.CALLBACK_THREAD, accept(callback)));
  }

  /** Runs {@code callback} after {@code delay}. Equal deadlines keep the order of the calls. */
  public Handle callLater(Duration delay, Runnable callback) {
    return callAt(new LoopTime(loop.clock.after(requireNonNull(delay, "delay"))), callback);
  }

  /** Runs {@code callback} at {@code time}, or in the next turn if that has passed. */
  public Handle callAt(LoopTime time, Runnable callback) {
    long deadline = requireNonNull(time, "time").nanos;
    return new Handle(loop.schedule(deadline, RunOn.CALLBACK_THREAD, accept(callback)));
  }

  /** As {@link #callSoon}. */
  @Override
  public void execute(Runnable command) {
    callSoon(command);
  }

  /** Returns a future for you to settle. */
  public <T extends @Nullable Object> Promise<T> createFuture() {
    return new Promise<>(loop.newPromise(CurrentTask.orNull()));
  }

  /**
   * Starts {@code body} on this loop, as a task with no owner and none of the caller's Context or
   * registered ThreadLocals. No subscription waits for it or cancels it.
   */
  public <T extends @Nullable Object> Task<T> createTask(Coroutine<T> body) {
    return start(null, body);
  }

  /** As {@link #createTask(Coroutine)}, for a body with no result. */
  public Task<@Nullable Void> createTask(Coroutine.OfVoid body) {
    return createTask(requireNonNull(body, "body").asCoroutine());
  }

  /** As {@link #createTask(Coroutine)}, with a name for task dumps. */
  public <T extends @Nullable Object> Task<T> createTask(String name, Coroutine<T> body) {
    return start(requireNonNull(name, "name"), body);
  }

  /** As {@link #createTask(String, Coroutine)}, for a body with no result. */
  public Task<@Nullable Void> createTask(String name, Coroutine.OfVoid body) {
    return createTask(name, requireNonNull(body, "body").asCoroutine());
  }

  /**
   * Blocks until {@code awaitable} is done, and returns its value. A coroutine runs as a task of
   * this loop, which an interrupt of the caller cancels. Other tasks go on afterwards.
   *
   * <p>An interrupt ends the call at once, with {@code InterruptedException}. It leaves a future
   * alone.
   *
   * @throws IllegalStateException on this loop itself, or on a non-blocking thread
   */
  public <T extends @Nullable Object> T runUntilComplete(Awaitable<T> awaitable) throws Exception {
    return Runner.runUntilComplete(loop, requireNonNull(awaitable, "awaitable"));
  }

  /** As {@link #runUntilComplete(Awaitable)}, for a body with no result. */
  public void runUntilComplete(Coroutine.OfVoid body) throws Exception {
    runUntilComplete(requireNonNull(body, "body").asCoroutine());
  }

  /**
   * Sets where the failures go that nobody retrieves. Without a handler, those of a subscription go
   * to its library's hook for undeliverable errors, and the rest to {@link System.Logger}.
   *
   * <p>The handler runs as a loop callback. It may start tasks, but cannot suspend.
   */
  public void setExceptionHandler(Consumer<Throwable> handler) {
    loop.setExceptionHandler(requireNonNull(handler, "handler"));
  }

  /**
   * Cancels this loop's tasks and promises, and drops its timers. Blocks until the tasks have
   * cleaned up, unless called on the loop or by a builder that it awaits. From now on, new work
   * other than that clean-up is refused with {@link
   * java.util.concurrent.RejectedExecutionException}.
   *
   * <p>Shielded tasks are cancelled too. Do not call this on a non-blocking thread.
   */
  @Override
  public void close() {
    Headroom.ensure();
    loop.close(true);
    if (!loop.isWaitingFor(CurrentTask.orNull())) {
      loop.closed().awaitUninterruptibly();
    }
  }

  private <T extends @Nullable Object> Task<T> start(@Nullable String name, Coroutine<T> body) {
    requireNonNull(body, "body");
    Headroom.ensure();
    Callable<T> hooked = HookedWork.hooked(ThreadLocals.clear(body::await));
    Task<T> task = Task.of(new TaskState<>(loop.unread, name, null, hooked));
    task.task().startUnowned(null);
    return task;
  }

  private Runnable accept(Runnable callback) {
    requireNonNull(callback, "callback");
    Headroom.ensure();
    loop.checkOpen(loop.isHeld());
    return callback;
  }
}
