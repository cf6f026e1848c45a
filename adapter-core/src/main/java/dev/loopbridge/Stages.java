package dev.loopbridge;

import dev.loopbridge.internal.scheduler.Headroom;
import dev.loopbridge.internal.scheduler.RunOn;
import dev.loopbridge.internal.task.Cancel;
import dev.loopbridge.internal.task.FutureState;
import dev.loopbridge.internal.task.SourceCascade;
import dev.loopbridge.internal.task.Watcher;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Shows a future as a {@link CompletableFuture}. */
final class Stages {
  private Stages() {}

  static <T extends @Nullable Object> CompletableFuture<T> toCompletableFuture(
      FutureState<T> state) {
    CompletableFuture<T> stage = new CompletableFuture<>();
    Runnable copy = () -> {
      boolean taken = state.isSuccess()
          ? stage.complete(state.value())
          : stage.completeExceptionally(Cancel.forOutsiders(state.error()));
      if (taken) {
        state.markRead();
      }
    };
    if (state.isDone()) {
      copy.run();
      return stage;
    }
    Watcher watcher = state.watch(state.loop, RunOn.CALLBACK_THREAD, copy);
    CompletableFuture<T> unused = stage.whenComplete((value, error) -> {
      Headroom.ensure();
      if (!state.isDone()) {
        watcher.remove();
        if (stage.isCancelled()) {
          SourceCascade.send(state::cancel);
        }
      }
    });
    return stage;
  }
}
