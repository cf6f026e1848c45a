package dev.loopbridge.benchmarks;

import java.util.concurrent.Callable;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ThreadFactory;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

/** The threads of the blocking peers: virtual from Java 21, and platform threads before. */
public final class PeerThreads {
  public static final boolean VIRTUAL = Runtime.version().feature() >= 21;

  static final ThreadFactory FACTORY = VIRTUAL ? virtualThreads() : PeerThreads::daemon;

  // Nobody would start a platform thread per blocking call, so those are pooled.
  static final Executor EXECUTOR =
      VIRTUAL ? work -> FACTORY.newThread(work).start() : Executors.newCachedThreadPool(FACTORY);

  private static final Scheduler SCHEDULER = Schedulers.fromExecutor(EXECUTOR);

  private PeerThreads() {}

  /** Runs {@code work} on such a thread, and waits for it. */
  static <T> T call(Callable<T> work) throws Exception {
    var task = new FutureTask<>(work);
    EXECUTOR.execute(task);
    return task.get();
  }

  /** Returns a Mono that runs {@code work} on such a thread. */
  static <T> Mono<T> blocking(Callable<T> work) {
    return Mono.fromCallable(work).subscribeOn(SCHEDULER);
  }

  private static Thread daemon(Runnable work) {
    Thread thread = new Thread(work);
    thread.setDaemon(true);
    return thread;
  }

  // By reflection, because this module is compiled for Java 17.
  private static ThreadFactory virtualThreads() {
    try {
      Object builder = Thread.class.getMethod("ofVirtual").invoke(null);
      return (ThreadFactory)
          Class.forName("java.lang.Thread$Builder").getMethod("factory").invoke(builder);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("No virtual threads", e);
    }
  }
}
