package dev.loopbridge.behaviour;

import static dev.loopbridge.Async.run;
import static dev.loopbridge.Async.scope;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopbridge.Async;
import dev.loopbridge.EventLoop;
import dev.loopbridge.contract.Fixture;
import dev.loopbridge.contract.Steps;
import dev.loopbridge.internal.scheduler.Unchecked;
import dev.loopbridge.internal.streams.Internals;
import dev.loopbridge.internal.task.FutureState;
import dev.loopbridge.internal.task.Loop;
import org.junit.jupiter.api.Test;

/** How work is described, for the dump and the logs. */
class DescriptionTest extends Fixture {
  @Test
  void theDumpSaysThatTheBodyOfAScopeBelongsToItsCaller() throws Exception {
    String dump = run(() -> scope(Async::dumpTasks));
    assertTrue(dump.contains("(owner: its caller) is running"), dump);
  }

  /** A shield asks a task of another loop for its name, and a {@code toFuture} asks user code. */
  @Test
  void aFailingFutureIsDescribedWithoutTheLockOfItsLoop() {
    EventLoop created = EventLoop.create();
    Loop loop = Internals.loopOf(created);
    FutureState<Integer> future = new FutureState<>(loop, loop.unread) {
      @Override
      public String describe() {
        try {
          Steps.onAnotherThread(loop::liveTasks);
        } catch (Exception stuck) {
          throw Unchecked.rethrow(stuck);
        }
        trace.add("described");
        return "a future";
      }
    };

    future.fail(failure);

    future.markRead();
    assertFinalTrace("described");
  }
}
