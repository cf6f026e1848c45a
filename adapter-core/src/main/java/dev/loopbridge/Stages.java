package dev.loopbridge;

import dev.loopbridge.internal.scheduler.Headroom;
import dev.loopbridge.internal.scheduler.Log;
import dev.loopbridge.internal.scheduler.Place;
import dev.loopbridge.internal.task.Cascade;
import dev.loopbridge.internal.task.CurrentTask;
import dev.loopbridge.internal.task.Discards;
import dev.loopbridge.internal.task.Environment;
import dev.loopbridge.internal.task.FutureState;
import dev.loopbridge.internal.task.PublicTypes;
import dev.loopbridge.internal.task.TaskState;
import dev.loopbridge.internal.task.UnreadOutcomes;
import dev.loopbridge.internal.task.Watcher;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** {@link CompletionStage}, both ways. */
final class Stages {
  private Stages() {}

  static <T extends @Nullable Object> T await(TaskState<?> task, CompletionStage<T> stage) {
    Environment environment = task.environment();
    UnreadOutcomes unread = task.unread();
    FutureState<T> state = new FutureState<>(task.loop, null) {
      @Override
      protected void onDone() {
        if (isCancelled()) {
          CurrentTask.runOutside(() -> cancelStage(stage, unread));
        }
      }

      @Override
      protected @Nullable Runnable discardOf(Object value) {
        return Discards.of(environment, value);
      }

      @Override
      public String describe() {
        return "a CompletionStage";
      }
    };
    CompletionStage<T> unused = stage.whenComplete((value, error) -> {
      Headroom.ensure();
      if (error == null) {
        state.complete(value);
      } else if (!state.fail(unwrap(error))) {
        Log.afterCancel(error);
      }
    });
    if (state.isDone() && task.suspension.checkpointInSource()) {
      state.dropUnread(unread);
      task.throwIfCancelled();
    }
    return task.suspension.await(state);
  }

  private static void cancelStage(CompletionStage<?> stage, UnreadOutcomes unread) {
    try {
      stage.toCompletableFuture().cancel(true); // HttpClient aborts its exchange only for true.
    } catch (RuntimeException notCancellable) {
      Log.afterCancel(notCancellable);
    } catch (Throwable broken) {
      unread.report(broken);
    }
  }

  private static Throwable unwrap(Throwable error) {
    return error instanceof CompletionException && error.getCause() != null
        ? error.getCause()
        : error;
  }

  static <T extends @Nullable Object> CompletableFuture<T> toCompletableFuture(
      FutureState<T> state) {
    CompletableFuture<T> stage = new CompletableFuture<>();
    Runnable copy = () -> {
      boolean taken = state.isSuccess()
          ? stage.complete(state.value())
          : stage.completeExceptionally(PublicTypes.get().outward(state.error()));
      if (taken) {
        state.markRead();
      }
    };
    if (state.isDone()) {
      copy.run();
      return stage;
    }
    Watcher watcher = state.watch(state.loop, Place.CALLBACK_THREAD, copy);
    CompletableFuture<T> unused = stage.whenComplete((value, error) -> {
      Headroom.ensure();
      if (!state.isDone()) {
        watcher.remove();
        if (stage.isCancelled()) {
          Cascade.cancel(state);
        }
      }
    });
    return stage;
  }
}
