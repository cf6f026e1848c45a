package dev.loopbridge.internal.scheduler;

import java.util.Locale;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The kinds of thread that tasks can run on. A system property chooses one for the whole JVM. */
public enum ThreadKind implements Executor {
  /** A new platform thread for each task. */
  PLATFORM,
  /** Platform threads that tasks and blocking calls reuse. */
  POOLED,
  VIRTUAL;

  public static final String PROPERTY = "loopbridge.threads";

  private static final int JAVA = Runtime.version().feature();
  private static final int FIRST_WITH_VIRTUAL_THREADS = 21;
  /**
   * Before this version, a virtual thread that waits inside {@code synchronized} keeps its carrier.
   */
  private static final int FIRST_WITHOUT_PINNING = 24;

  /** A sleeping platform thread takes about 66 kB. */
  private static final int MANY_THREADS = 2_000;

  private static final AtomicInteger PLATFORM_THREADS = new AtomicInteger();
  private static final AtomicBoolean WARNED = new AtomicBoolean();

  // Any thread may fill it in. Not a constant: a bad property must not break this class for good.
  private static @Nullable ThreadKind chosen;

  /** Returns the kind that this JVM uses, or throws if the property is wrong. */
  public static ThreadKind chosen() {
    ThreadKind kind = chosen;
    if (kind == null) {
      kind = choose(System.getProperty(PROPERTY, ""), JAVA);
      chosen = kind;
    }
    return kind;
  }

  static ThreadKind choose(String property, int javaVersion) {
    ThreadKind kind = switch (property.strip().toLowerCase(Locale.ROOT)) {
      case "" -> javaVersion >= FIRST_WITHOUT_PINNING ? VIRTUAL : PLATFORM;
      case "platform" -> PLATFORM;
      case "pooled" -> POOLED;
      case "virtual" -> VIRTUAL;
      default ->
        throw new IllegalStateException("The system property " + PROPERTY + " is \"" + property
            + "\". Set it to platform, pooled or virtual, or leave it out.");
    };
    if (kind == VIRTUAL && javaVersion < FIRST_WITH_VIRTUAL_THREADS) {
      throw new IllegalStateException("The system property " + PROPERTY + " is virtual, but Java "
          + javaVersion + " has no virtual threads. Set it to platform or pooled, or use Java 21"
          + " or later.");
    }
    return kind;
  }

  /** Returns whether {@code synchronized} code can leave the tasks with no carrier to run on. */
  public static boolean canPinCarriers() {
    return JAVA < FIRST_WITHOUT_PINNING && chosen == VIRTUAL;
  }

  /** Returns the failure of work for which the system has refused a thread. */
  public static RejectedExecutionException noThreadFor(String work, Throwable refusal) {
    return new RejectedExecutionException(
        "No thread could be started for " + work + ". " + howToNeedFewerThreads(), refusal);
  }

  private static String howToNeedFewerThreads() {
    if (chosen == VIRTUAL) {
      return "Raise the system's limit on threads. Tasks take none, as " + PROPERTY
          + " is virtual.";
    }
    return "Each live task takes a platform thread. Run fewer tasks at once, or use virtual"
        + " threads: they are the default from Java 24, and -D" + PROPERTY + "=virtual chooses"
        + " them on Java 21 to 23.";
  }

  /** Runs {@code body} on a daemon thread that inherits no {@link InheritableThreadLocal}. */
  @Override
  public void execute(Runnable body) {
    if (this == VIRTUAL) {
      Threads.startVirtual(body);
    } else {
      startOnPlatform("loopbridge", new Counted(body));
    }
  }

  /** Runs {@code body} on a platform thread, whatever the tasks run on. */
  void startOnPlatform(String nameOfNewThread, Runnable body) {
    if (this == POOLED) {
      ThreadPool.INSTANCE.execute(body);
    } else {
      Threads.daemon(nameOfNewThread, body).start();
    }
  }

  private record Counted(Runnable body) implements Runnable {
    @Override
    public void run() {
      if (PLATFORM_THREADS.incrementAndGet() == MANY_THREADS && !WARNED.getAndSet(true)) {
        Log.warn("2,000 tasks are live, and their threads take about 130 MB. "
            + howToNeedFewerThreads());
      }
      try {
        body.run();
      } finally {
        PLATFORM_THREADS.decrementAndGet();
      }
    }
  }
}
