package dev.loopbridge.internal.kernel;

import java.io.InterruptedIOException;
import java.net.SocketException;
import java.nio.channels.ClosedByInterruptException;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Blocking work on a thread beside the loop. A cancel interrupts it and does not wait. */
public final class BlockingCall<T extends @Nullable Object> extends Cell<T> implements Role {
  private static final int MAX_CAUSES = 16;

  private final Ledger callerLedger;
  private final Thread thread;

  private BlockingCall(Fiber<?> caller, Callable<T> work) {
    super(caller.loop, null);
    this.callerLedger = caller.ledger();
    this.thread = loop.newThread(() -> run(work), Thread.currentThread().getContextClassLoader());
  }

  public static <T extends @Nullable Object> T await(Fiber<?> caller, Callable<T> work) {
    caller.throwIfCancelled();
    BlockingCall<T> call = new BlockingCall<>(caller, work);
    call.thread.start();
    caller.loop.baton.countBlockingCalls(1);
    return caller.await(call);
  }

  private void run(Callable<T> work) {
    CURRENT.set(this);
    try {
      complete(work.call());
    } catch (Throwable error) {
      if (!fail(error)) {
        reportLate(error);
      }
    } finally {
      loop.submit(Place.ANYWHERE, () -> loop.baton.countBlockingCalls(-1));
    }
  }

  private void reportLate(Throwable error) {
    Stream<Throwable> causes = Stream.iterate(error, Objects::nonNull, Throwable::getCause);
    if (causes.limit(MAX_CAUSES).anyMatch(BlockingCall::isInterruption)) {
      Log.afterCancel(error);
    } else {
      callerLedger.report(error);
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
      thread.interrupt();
    }
  }

  @Override
  public String describe() {
    return "toThread";
  }
}
