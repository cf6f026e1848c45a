package dev.loopbridge.spring.internal;

import static dev.loopbridge.Async.dumpTasks;
import static dev.loopbridge.reactor.ReactorBridge.context;
import static dev.loopbridge.reactor.ReactorBridge.within;

import dev.loopbridge.Async;
import dev.loopbridge.CancelledError;
import dev.loopbridge.Coroutine;
import dev.loopbridge.internal.kernel.Fiber;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** All that the starter needs of the kernel beyond its public API. */
public final class Kernel {
  private Kernel() {}

  /** Returns whether the caller may suspend. */
  public static boolean inCoroutine() {
    Fiber<?> task = Fiber.current();
    return task != null && task.isCaller();
  }

  /** Returns the number of tasks in this JVM that have not ended. */
  public static long countLiveTasks() {
    return dumpTasks()
        .lines()
        .filter(line -> line.stripLeading().startsWith("\""))
        .count();
  }

  /** Runs {@code body}, and returns only when the work that it started has ended too. */
  public static <T extends @Nullable Object> T scope(Coroutine<T> body) throws Exception {
    return within(Function.identity(), body);
  }

  /** Awaits {@code source} to its end, even if the caller is cancelled meanwhile. */
  public static <T> @Nullable T awaitUncancellably(Mono<T> source) throws Exception {
    CompletableFuture<T> result = source.contextWrite(context()).toFuture();
    CancelledError cancel = null;
    while (!result.isDone()) {
      try {
        Async.await(result.handle((value, failure) -> true));
      } catch (CancelledError e) {
        cancel = e;
      }
    }
    if (cancel != null) {
      throw cancel;
    }
    try {
      return result.join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof Exception failure ? failure : e;
    }
  }
}
