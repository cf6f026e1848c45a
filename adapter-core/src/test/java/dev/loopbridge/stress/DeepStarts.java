package dev.loopbridge.stress;

import dev.loopbridge.EventLoop;
import dev.loopbridge.Task;
import dev.loopbridge.contract.DeepStack;
import dev.loopbridge.contract.Gate;
import dev.loopbridge.internal.scheduler.ThreadKind;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;

/** A program in which deep virtual threads and platform threads contend to grow the thread pool. */
final class DeepStarts {
  private static final int TASKS_EACH = 200;

  private DeepStarts() {}

  public static void main(String[] arguments) throws Exception {
    Gate end = new Gate();
    List<FutureTask<List<Task<Void>>>> starters = new ArrayList<>();
    Callable<List<Task<Void>>> start = () -> startTasks(end);
    EventLoop.create().runUntilComplete(() -> {}); // Loads the classes while there is room.
    for (int pair = 0; pair < 2; pair++) {
      starters.add(startOn(ThreadKind.VIRTUAL, () -> DeepStack.call(start)));
      starters.add(startOn(ThreadKind.PLATFORM, start));
    }
    List<Task<Void>> tasks = new ArrayList<>();
    for (FutureTask<List<Task<Void>>> starter : starters) {
      tasks.addAll(starter.get());
    }
    end.open();
    for (Task<Void> task : tasks) {
      EventLoop.create().runUntilComplete(task);
    }
    System.out.println(tasks.size() + " tasks ran");
  }

  private static <T> FutureTask<T> startOn(ThreadKind kind, Callable<T> action) {
    FutureTask<T> outcome = new FutureTask<>(action);
    kind.execute(outcome);
    return outcome;
  }

  private static List<Task<Void>> startTasks(Gate end) {
    List<Task<Void>> tasks = new ArrayList<>();
    for (int i = 0; i < TASKS_EACH; i++) {
      tasks.add(EventLoop.create().createTask(end::suspend));
    }
    return tasks;
  }
}
