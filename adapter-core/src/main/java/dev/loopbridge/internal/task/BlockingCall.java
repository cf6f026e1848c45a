package dev.loopbridge.internal.task;

import dev.loopbridge.internal.scheduler.BlockingThreads;
import dev.loopbridge.internal.scheduler.Handover;
import dev.loopbridge.internal.scheduler.Log;
import java.io.InterruptedIOException;
import java.net.SocketException;
import java.nio.channels.ClosedByInterruptException;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.Executor;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Blocking work on a thread beside the loop. A cancel interrupts it and does not wait. */
public final class BlockingCall<T extends @Nullable Object> extends FutureState<T>
    implements Role, BlockingThreads.Applicant {
  private static final int MAX_CAUSES = 16;

  private final UnreadOutcomes callersUnread;
  private final @Nullable Environment environment;
  private final @Nullable ClassLoader classLoader = Thread.currentThread().getContextClassLoader();
  private final Callable<T> work;
  // Set when the work is sure to run, or sure never to.
  private final AtomicBoolean decided = new AtomicBoolean();
  // Whoever starts the work writes it, and then looks for a cancel that has missed it.
  private volatile Runnable interrupt = () -> {};

  private BlockingCall(TaskState<?> caller, Callable<T> work) {
    super(caller.loop, null);
    this.callersUnread = caller.unread();
    this.environment = caller.environment();
    this.work = Handover.of(work);
  }

  /** Runs {@code work} on {@code executor}, or else on a new platform thread. */
  public static <T extends @Nullable Object> T await(
      TaskState<?> caller, @Nullable Executor executor, Callable<T> work) {
    caller.throwIfCancelled();
    BlockingCall<T> call = new BlockingCall<>(caller, work);
    caller.loop.beginBlockingCall();
    if (executor != null) {
      call.startOn(executor);
    } else if (caller.thread().beneathBlockingCall) {
      call.start(); // Waiting for a place could be waiting for the call above.
    } else {
      BlockingThreads.enter(call);
    }
    return caller.suspension.await(call);
  }

  @Override
  public boolean start() {
    if (decided.getAndSet(true)) {
      return false;
    }
    Thread thread = BlockingThreads.newThread(this::run, classLoader);
    try {
      thread.start();
    } catch (Throwable cannotStart) {
      fail(cannotStart);
      loop.endBlockingCall();
      return false;
    }
    interrupt = thread::interrupt;
    if (isCancelled()) {
      thread.interrupt();
    }
    return true;
  }

  private void startOn(Executor executor) {
    // It sees to it that an interrupt reaches the executor's thread only during this work.
    FutureTask<?> interruptible = new FutureTask<>(
        () -> {
          if (!decided.getAndSet(true)) {
            run();
          }
        },
        null);
    interrupt = () -> interruptible.cancel(true);
    try {
      executor.execute(interruptible);
    } catch (Throwable rejected) {
      fail(rejected);
      endIfUnstarted();
    }
  }

  private void run() {
    Role before = CURRENT.get();
    CURRENT.set(this);
    try {
      complete(work.call());
    } catch (Throwable error) {
      if (!fail(error)) {
        reportLate(error);
      }
    } finally {
      BlockingThreads.leave(this);
      loop.endBlockingCall();
      CURRENT.set(before);
    }
  }

  private void endIfUnstarted() {
    if (!decided.getAndSet(true)) {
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
      interrupt.run();
      BlockingThreads.leave(this);
    }
  }

  @Override
  protected @Nullable Runnable discardOf(Object value) {
    return Discards.of(environment, value);
  }

  @Override
  public String describe() {
    return "toThread";
  }
}
