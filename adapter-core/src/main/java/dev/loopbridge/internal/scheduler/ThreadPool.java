package dev.loopbridge.internal.scheduler;

import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The threads of {@link ThreadKind#POOLED}: as many as are needed at once, and none for long. */
final class ThreadPool extends ThreadPoolExecutor {
  static final ThreadPool INSTANCE = new ThreadPool();

  private static final int IDLE_SECONDS = 5;

  private ThreadPool() {
    super(
        0,
        Integer.MAX_VALUE,
        IDLE_SECONDS,
        TimeUnit.SECONDS,
        new SynchronousQueue<>(),
        body -> Threads.service("loopbridge-pooled", body));
  }

  @Override
  public void execute(Runnable work) {
    synchronized (Pins.monitor()) {
      super.execute(work);
    }
  }

  /** Leaves nothing of one piece of work to the next. The executor clears the interrupt flag. */
  @Override
  protected void afterExecute(Runnable work, @Nullable Throwable thrown) {
    Thread.currentThread().setContextClassLoader(ThreadPool.class.getClassLoader());
    ThreadLocals.reset();
  }
}
