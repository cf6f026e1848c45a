package dev.loopbridge;

import dev.loopbridge.internal.kernel.Cell;
import dev.loopbridge.internal.kernel.Fiber;
import dev.loopbridge.internal.kernel.Log;
import dev.loopbridge.internal.kernel.Place;
import dev.loopbridge.internal.kernel.Watcher;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** {@link CompletionStage}, both ways. */
final class Stages {
  private Stages() {}

  static <T extends @Nullable Object> T await(Fiber<?> fiber, CompletionStage<T> stage) {
    Cell<T> cell = new Cell<>(fiber.loop, null) {
      @Override
      protected void onDone() {
        if (isCancelled()) {
          Fiber.runOutside(() -> cancelStage(stage));
        }
      }

      @Override
      public String describe() {
        return "a CompletionStage";
      }
    };
    CompletionStage<T> unused = stage.whenComplete((value, error) -> {
      if (error == null) {
        cell.complete(value);
      } else if (!cell.fail(unwrap(error))) {
        Log.afterCancel(error);
      }
    });
    return fiber.await(cell);
  }

  private static void cancelStage(CompletionStage<?> stage) {
    try {
      stage.toCompletableFuture().cancel(true); // HttpClient aborts its exchange only for true.
    } catch (RuntimeException notCancellable) {
      Log.afterCancel(notCancellable);
    }
  }

  private static Throwable unwrap(Throwable error) {
    return error instanceof CompletionException && error.getCause() != null
        ? error.getCause()
        : error;
  }

  static <T extends @Nullable Object> CompletableFuture<T> toCompletableFuture(Cell<T> cell) {
    CompletableFuture<T> stage = new CompletableFuture<>();
    Runnable copy = () -> {
      boolean taken = cell.isSuccess()
          ? stage.complete(cell.value())
          : stage.completeExceptionally(cell.loop.model.outward(cell.error()));
      if (taken) {
        cell.markRead();
      }
    };
    if (cell.isDone()) {
      copy.run();
      return stage;
    }
    Watcher watcher = cell.watch(cell.loop, Place.CALLBACK_THREAD, copy);
    CompletableFuture<T> unused = stage.whenComplete((value, error) -> {
      if (!cell.isDone()) {
        watcher.remove();
        if (stage.isCancelled()) {
          cell.cancel();
        }
      }
    });
    return stage;
  }
}
