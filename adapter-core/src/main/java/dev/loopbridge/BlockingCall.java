package dev.loopbridge;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.loopbridge.internal.scheduler.BlockingThreads;
import dev.loopbridge.internal.scheduler.CheckClock;
import dev.loopbridge.internal.scheduler.HookedWork;
import dev.loopbridge.internal.scheduler.Log;
import dev.loopbridge.internal.scheduler.ThreadKind;
import dev.loopbridge.internal.task.Discards;
import dev.loopbridge.internal.task.Environment;
import dev.loopbridge.internal.task.FutureState;
import dev.loopbridge.internal.task.TaskState;
import dev.loopbridge.internal.task.ThreadRole;
import dev.loopbridge.internal.task.UnreadOutcomes;
import java.io.InterruptedIOException;
import java.net.SocketException;
import java.nio.channels.ClosedByInterruptException;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * {@code toThread}: blocking work beside the loop. A cancel interrupts the work, and does not wait
 * for it.
 */
final class BlockingCall<T extends @Nullable Object> extends FutureState<T>
    implements ThreadRole, BlockingThreads.Applicant {
  private static final int MAX_CAUSES = 16;

  private final UnreadOutcomes callersUnread;
  private final @Nullable Environment environment;
  private final @Nullable ClassLoader classLoader = Thread.currentThread().getContextClassLoader();
  private final Callable<T> work;
  // Set when the work is sure to run, or sure never to.
  private final AtomicBoolean decided = new AtomicBoolean();
  /** An object of its own, since the tasks that the work starts may keep it for long. */
  private final AtomicBoolean isRunning = new AtomicBoolean();

  private final @Nullable AtomicBoolean callAbove;

  /** Set only during the work, so that an interrupt cannot reach the thread's next job. */
  @GuardedBy("this")
  private @Nullable Thread runner;

  /**
   * Both the canceller and the starting work may see the cancel. Only one of them interrupts, as a
   * second interrupt would cut off the work's clean-up.
   */
  @GuardedBy("this")
  private boolean hasInterrupted;

  private BlockingCall(TaskState<?> caller, Callable<T> work) {
    super(caller.loop, null);
    this.callersUnread = caller.unread();
    this.environment = caller.environment();
    this.work = HookedWork.of(work);
    this.callAbove = caller.thread().nearestBlockingCall();
  }

  /** Runs {@code work} on {@code executor}, or else on a platform thread of the library's. */
  static <T extends @Nullable Object> T await(
      TaskState<?> caller, @Nullable Executor executor, Callable<T> work) {
    caller.cancellation.throwIfDue();
    BlockingCall<T> call = new BlockingCall<>(caller, work);
    caller.loop.beginBlockingCall();
    CheckClock check = CheckClock.of(caller.loop.clock);
    if (check != null) {
      call.startOn(check.blockingCalls());
    } else if (executor != null) {
      call.startOn(executor);
    } else {
      BlockingThreads.enter(call);
    }
    // The work may have ended already. That must not change the order in which tasks run.
    return caller.suspension.awaitYielding(call);
  }

  @Override
  public boolean start() {
    if (decided.getAndSet(true)) {
      return false;
    }
    try {
      BlockingThreads.startThread(() -> {
        Thread.currentThread().setContextClassLoader(classLoader);
        run();
      });
      return true;
    } catch (Throwable refusal) {
      fail(ThreadKind.noThreadFor("toThread()", refusal));
      loop.endBlockingCall();
      return false;
    }
  }

  private void startOn(Executor executor) {
    try {
      executor.execute(() -> {
        if (!decided.getAndSet(true)) {
          run();
        }
      });
    } catch (Throwable rejected) {
      fail(rejected);
      endIfUnstarted();
    }
  }

  private void run() {
    ThreadRole before = CURRENT.get();
    CURRENT.set(this);
    try {
      complete(doWork());
    } catch (Throwable error) {
      if (!fail(error)) {
        reportLate(error);
      }
    } finally {
      loop.endBlockingCall();
      CURRENT.set(before);
    }
  }

  private T doWork() throws Exception {
    isRunning.set(true);
    synchronized (this) {
      runner = Thread.currentThread();
      interruptIfCancelled();
    }
    try {
      return work.call();
    } finally {
      synchronized (this) {
        runner = null;
      }
      if (isCancelled()) {
        Thread.interrupted();
      }
      isRunning.set(false);
      BlockingThreads.leave(this);
    }
  }

  private synchronized void interruptIfCancelled() {
    if (runner != null && isCancelled() && !hasInterrupted) {
      hasInterrupted = true;
      runner.interrupt();
    }
  }

  @Override
  public synchronized @Nullable Thread thread() {
    return runner;
  }

  @Override
  public AtomicBoolean isRunning() {
    return isRunning;
  }

  @Override
  public @Nullable AtomicBoolean callAbove() {
    return callAbove;
  }

  private void endIfUnstarted() {
    if (!decided.getAndSet(true)) {
      BlockingThreads.leave(this);
      loop.endBlockingCall();
    }
  }

  private void reportLate(Throwable error) {
    Stream<Throwable> causes = Stream.iterate(error, Objects::nonNull, Throwable::getCause);
    if (causes.limit(MAX_CAUSES).anyMatch(BlockingCall::isInterruption)) {
      Log.afterCancel(error);
    } else {
      callersUnread.report(error);
    }
  }

  private static boolean isInterruption(Throwable error) {
    return error instanceof InterruptedException
        || error instanceof InterruptedIOException
        || error instanceof ClosedByInterruptException
        || error instanceof SocketException; // An interrupt closes a virtual thread's socket.
  }

  @Override
  protected void onDone() {
    if (isCancelled()) {
      endIfUnstarted();
      interruptIfCancelled();
    }
  }

  @Override
  protected @Nullable Runnable discardOf(Object value) {
    return Discards.of(environment, value);
  }

  @Override
  public boolean isBlockingCall() {
    return true;
  }

  @Override
  public AtomicBoolean nearestBlockingCall() {
    return isRunning;
  }

  @Override
  public String whyItCannotSuspend() {
    return "inside toThread, which runs blocking code outside the coroutine."
        + " Move the call before or after toThread(...), into the body of mono(() -> ...) or"
        + " Async.run(() -> ...).";
  }

  @Override
  public String describe() {
    return "toThread";
  }
}
