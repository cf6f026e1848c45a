package dev.loopbridge.test;

import static dev.loopbridge.Async.currentTask;
import static dev.loopbridge.Async.scope;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.loopbridge.Async;
import dev.loopbridge.CancelledError;
import dev.loopbridge.EventLoop;
import dev.loopbridge.Task;
import dev.loopbridge.TimeSource;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.InvocationInterceptor.Invocation;

/** Runs one method of a {@link CoroutineTest}, and cancels it when other work of its loop fails. */
final class TestScope {
  private static final long LOOK_MILLIS = 100;

  /**
   * How often a failure is seen unread before it fails the test. A scope alone would wait for the
   * method's end. Looks are counted, and not time, so that a pause in a debugger costs only one.
   */
  private static final int LOOKS_TO_READ = 20;

  /** What went wrong beside the method, oldest first. */
  private final CopyOnWriteArrayList<Throwable> failures = new CopyOnWriteArrayList<>();

  private final CountDownLatch ended = new CountDownLatch(1);

  @SuppressWarnings("NullAway") // The result is null only if the invocation's is.
  <T extends @Nullable Object> T run(TimeSource time, Invocation<T> invocation) throws Throwable {
    AtomicReference<T> result = new AtomicReference<>();
    List<Throwable> all = new ArrayList<>();
    try {
      Async.run(time, () -> {
        watch(currentTask());
        scope(() -> result.set(proceed(invocation)));
      });
    } catch (Throwable thrown) {
      all.add(thrown);
    } finally {
      ended.countDown();
    }
    if (!failures.isEmpty()) {
      all.removeIf(thrown -> thrown instanceof CancelledError || failures.contains(thrown));
      all.addAll(0, failures);
    }
    if (all.isEmpty()) {
      return result.get();
    }
    Throwable first = all.remove(0);
    all.forEach(first::addSuppressed);
    throw first;
  }

  private void watch(Task<?> test) {
    EventLoop.current().setExceptionHandler(failure -> fail(test, failure));
    Supplier<List<Throwable>> unread = Kernel.unreadFailures();
    Thread watcher = new Thread(() -> watchUnread(test, unread), "loopbridge-test-watcher");
    watcher.setDaemon(true);
    watcher.start();
  }

  /** On a thread of its own, because a timer of the loop would keep virtual time running. */
  private void watchUnread(Task<?> test, Supplier<List<Throwable>> unread) {
    IdentityHashMap<Throwable, Integer> looks = new IdentityHashMap<>();
    try {
      while (!ended.await(LOOK_MILLIS, MILLISECONDS)) {
        for (Throwable failure : unread.get()) {
          if (looks.merge(failure, 1, Integer::sum) == LOOKS_TO_READ) {
            failure.addSuppressed(new NotReadInTime());
            fail(test, failure);
          }
        }
      }
    } catch (InterruptedException interrupt) {
      Thread.currentThread().interrupt();
    }
  }

  private void fail(Task<?> test, Throwable failure) {
    if (failures.addIfAbsent(failure)) {
      test.cancel();
    }
  }

  /** Lets any Throwable pass as it is, though a coroutine declares only Exception. */
  @SuppressWarnings("unchecked")
  private static <T extends @Nullable Object, X extends Throwable> T proceed(
      Invocation<T> invocation) throws X {
    try {
      return invocation.proceed();
    } catch (Throwable thrown) {
      throw (X) thrown;
    }
  }

  private static final class NotReadInTime extends RuntimeException {
    private static final long serialVersionUID = 1L;

    NotReadInTime() {
      super(
          "@CoroutineTest ended the test, which waited for two seconds while nobody read this"
              + " failure. If the test expects it, await the failed task sooner, or use virtual time.",
          null,
          false,
          false);
    }
  }
}
