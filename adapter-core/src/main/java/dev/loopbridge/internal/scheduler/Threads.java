package dev.loopbridge.internal.scheduler;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;

/** Where the library's threads come from. */
public final class Threads {
  static final boolean VIRTUAL = Runtime.version().feature() >= 21;

  /** Makes threads that keep no JVM alive and inherit no {@link InheritableThreadLocal}. */
  public static final ThreadFactory FACTORY =
      VIRTUAL ? virtualThreads() : body -> daemon("loopbridge", body);

  private static final String TIMER_NAME = "loopbridge-timer";

  /** The one timer thread of all loops. It ends a second after the last timer. */
  static final ScheduledExecutorService TIMER = timer();

  private Threads() {}

  /** Returns whether the latch opened within {@code nanos}. Leaves an interrupt for the caller. */
  public static boolean awaitUninterruptibly(CountDownLatch latch, long nanos) {
    if (latch.getCount() == 0) {
      return true;
    }
    long start = System.nanoTime();
    boolean interrupted = false;
    try {
      while (true) {
        try {
          return latch.await(nanos - (System.nanoTime() - start), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
          interrupted = true;
        }
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** It can get to a source's cancel hook as a guest, and must wait for nothing there. */
  static boolean isTimerThread() {
    return TIMER_NAME.equals(Thread.currentThread().getName());
  }

  /** Returns a thread that serves the whole JVM, and so must not hold on to a user's loader. */
  public static Thread service(String name, Runnable body) {
    Thread thread = daemon(name, body);
    thread.setContextClassLoader(Threads.class.getClassLoader());
    return thread;
  }

  static Thread daemon(String name, Runnable body) {
    Thread thread = new Thread(null, body, name, 0, false);
    thread.setDaemon(true);
    return thread;
  }

  private static ScheduledExecutorService timer() {
    var timer = new ScheduledThreadPoolExecutor(1, body -> service(TIMER_NAME, body));
    timer.setRemoveOnCancelPolicy(true);
    timer.setKeepAliveTime(1, TimeUnit.SECONDS);
    timer.allowCoreThreadTimeOut(true);
    return timer;
  }

  // By reflection, because the library is compiled for Java 17.
  private static ThreadFactory virtualThreads() {
    try {
      Class<?> type = Class.forName("java.lang.Thread$Builder");
      Object builder = Thread.class.getMethod("ofVirtual").invoke(null);
      type.getMethod("name", String.class).invoke(builder, "loopbridge");
      type.getMethod("inheritInheritableThreadLocals", boolean.class).invoke(builder, false);
      return (ThreadFactory) type.getMethod("factory").invoke(builder);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Thread.ofVirtual() is missing from Java " + Runtime.version(), e);
    }
  }
}
