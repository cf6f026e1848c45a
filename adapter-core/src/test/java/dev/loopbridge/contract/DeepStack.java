package dev.loopbridge.contract;

import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/** Runs code with two thirds of the stack in use. There a virtual thread cannot unmount. */
public final class DeepStack {
  private final Runnable action;
  private int deepest;

  private DeepStack(Runnable action) {
    this.action = action;
  }

  /** Throws what {@code action} threw as the cause of an {@link ExecutionException}. */
  public static <T> T call(Callable<T> action) throws ExecutionException, InterruptedException {
    FutureTask<T> outcome = new FutureTask<>(action);
    new DeepStack(outcome).descend(0);
    return outcome.get();
  }

  @SuppressWarnings("InfiniteRecursion")
  private void descend(int depth) {
    deepest = depth;
    try {
      descend(depth + 1);
    } catch (StackOverflowError full) {
      // This is the deepest frame.
    }
    if (depth == deepest * 2 / 3) {
      action.run();
    }
  }
}
