package dev.loopbridge.contract;

import static dev.loopbridge.Async.await;
import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.gather;
import static dev.loopbridge.Async.mapConcurrent;
import static dev.loopbridge.Async.race;
import static dev.loopbridge.Async.runTaskGroup;
import static dev.loopbridge.Async.waitFor;
import static dev.loopbridge.Async.zip;

import dev.loopbridge.Async;
import dev.loopbridge.AsyncIterator;
import dev.loopbridge.Coroutine;
import java.time.Duration;
import java.util.List;

/** The ways in which a body can have a task of its own do a piece of work. */
public enum Nesting {
  TASK,
  GRANDCHILD,
  GATHER,
  WAIT_FOR,
  GROUP,
  ZIP,
  RACE,
  MAP_CONCURRENT,
  GENERATOR;

  /** Runs {@code work} in a new task, and waits for it. */
  public void run(Coroutine<Integer> work) throws Exception {
    Coroutine<Integer> other = () -> 0;
    switch (this) {
      case TASK -> await(createTask(work));
      case GRANDCHILD -> await(createTask(() -> await(createTask(work))));
      case GATHER -> await(gather(work, other));
      case WAIT_FOR -> waitFor(createTask(work), Duration.ofDays(1));
      case GROUP -> runTaskGroup(group -> group.createTask(work));
      case ZIP -> zip(work, other, (first, second) -> first);
      case RACE -> race(work, Steps::hang);
      case MAP_CONCURRENT -> mapConcurrent(List.of(work), 2, Coroutine::await);
      case GENERATOR -> {
        try (AsyncIterator<Integer> items = Async.generate(out -> out.emit(work.await()))) {
          items.next();
        }
      }
    }
  }
}
