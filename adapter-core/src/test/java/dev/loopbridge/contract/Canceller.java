package dev.loopbridge.contract;

import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.race;
import static dev.loopbridge.Async.runTaskGroup;
import static dev.loopbridge.Async.sleep;
import static dev.loopbridge.Async.waitFor;
import static dev.loopbridge.Async.withTimeout;
import static dev.loopbridge.Async.zip;
import static dev.loopbridge.contract.Steps.raise;
import static java.time.Duration.ofSeconds;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.loopbridge.Coroutine;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;

/** The constructs that cancel a block of code. */
enum Canceller {
  TIMEOUT,
  TIMEOUT_OF_A_TASK,
  GROUP_BODY,
  GROUP_CHILD,
  ZIP,
  RACE;

  /**
   * Runs {@code block}, cancels it after a second, and returns when the construct has ended. Where
   * it takes the failure of a sibling to do that, the sibling throws {@code failure}.
   *
   * @return what the construct threw, and what that has suppressed
   */
  List<Throwable> run(Coroutine<Integer> block, IOException failure) throws Exception {
    Coroutine<Integer> sibling = () -> {
      sleep(ofSeconds(1));
      return needsFailure() ? raise(failure) : null;
    };
    try {
      switch (this) {
        case TIMEOUT -> withTimeout(ofSeconds(1), block);
        case TIMEOUT_OF_A_TASK -> waitFor(createTask(block), ofSeconds(1));
        case GROUP_BODY ->
          runTaskGroup(group -> {
            group.createTask(sibling);
            block.await();
          });
        case GROUP_CHILD ->
          runTaskGroup(group -> {
            group.createTask(sibling);
            group.createTask(block);
          });
        case ZIP -> zip(block, sibling, Integer::sum);
        case RACE -> race(block, sibling);
      }
    } catch (TimeoutException | IOException outcome) {
      assertEquals(needsFailure(), outcome == failure);
      return Stream.concat(Stream.of(outcome), Stream.of(outcome.getSuppressed()))
          .toList();
    }
    return List.of();
  }

  boolean needsFailure() {
    return this == GROUP_BODY || this == GROUP_CHILD || this == ZIP;
  }

  /** Returns whether this also cancels the tasks that its block starts. */
  boolean ownsTasks() {
    return this == ZIP || this == RACE;
  }
}
