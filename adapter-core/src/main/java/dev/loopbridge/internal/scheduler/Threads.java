package dev.loopbridge.internal.scheduler;

import static java.util.Objects.requireNonNull;

import java.security.AccessController;
import java.security.PrivilegedAction;
import java.util.concurrent.ThreadFactory;
import org.jspecify.annotations.Nullable;

/** Where the library's threads come from. */
public final class Threads {
  private static final @Nullable ThreadFactory VIRTUAL =
      Runtime.version().feature() >= 21 ? virtualThreads() : null;

  /**
   * Until Java 24, a new thread notes whose code is on its creator's stack, for a security manager.
   */
  private static final boolean RECORDS_CREATORS_STACK = Runtime.version().feature() < 24;

  private Threads() {}

  /** Returns a thread that serves the whole JVM, and so must not hold on to a user's loader. */
  public static Thread service(String name, Runnable body) {
    Thread thread = daemon(name, body);
    thread.setContextClassLoader(Threads.class.getClassLoader());
    return thread;
  }

  static Thread daemon(String name, Runnable body) {
    Thread thread = RECORDS_CREATORS_STACK ? newWithoutStack(name, body) : newThread(name, body);
    thread.setDaemon(true);
    return thread;
  }

  private static Thread newThread(String name, Runnable body) {
    return new Thread(null, body, name, 0, false);
  }

  /** Walking a stack of operators would cost nearly as much as starting the thread does. */
  @SuppressWarnings("removal")
  private static Thread newWithoutStack(String name, Runnable body) {
    return AccessController.doPrivileged(new NewThread(name, body));
  }

  private record NewThread(String name, Runnable body) implements PrivilegedAction<Thread> {
    @Override
    public Thread run() {
      return newThread(name, body);
    }
  }

  static void startVirtual(Runnable body) {
    requireNonNull(VIRTUAL).newThread(body).start();
  }

  static boolean isVirtual(Thread thread) {
    try {
      return VIRTUAL != null && (boolean) Thread.class.getMethod("isVirtual").invoke(thread);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Thread.isVirtual() is missing from Java " + Runtime.version(), e);
    }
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
