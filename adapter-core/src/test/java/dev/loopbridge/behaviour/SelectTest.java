package dev.loopbridge.behaviour;

import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.race;
import static dev.loopbridge.Async.runTaskGroup;
import static dev.loopbridge.Async.sleep;
import static dev.loopbridge.Async.withDeadline;
import static dev.loopbridge.contract.Steps.turns;
import static java.time.Duration.ZERO;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.loopbridge.CancelledError;
import dev.loopbridge.Task;
import dev.loopbridge.sync.AsyncQueue;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A race of two takes, and a cancel that comes some turns after an item. */
class SelectTest extends CoreFixture {
  private AsyncQueue<String> first;
  private AsyncQueue<String> second;
  private List<String> received;

  @BeforeEach
  void createQueues() {
    first = new AsyncQueue<>();
    second = new AsyncQueue<>();
    received = new ArrayList<>();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 3})
  void aTimeoutLosesNoItemOfASelectAndStillStrikes(int delay) throws Exception {
    virtually(() -> assertThrows(
        TimeoutException.class,
        () -> withDeadline(null, deadline -> {
          createTask(() -> offerAndThen(delay, () -> deadline.reschedule(ZERO)));
          return selectForEver();
        })));

    assertItemIsReceivedOrQueued();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 3})
  void aCancelLosesNoItemOfASelectAndStillEndsItsTask(int delay) throws Exception {
    virtually(() -> {
      Task<String> reader = createTask(this::selectForEver);
      offerAndThen(delay, reader::cancel);
      assertThrows(CancelledError.class, reader::await);
    });

    assertItemIsReceivedOrQueued();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 3})
  void aGroupsCancelLosesNoItemOfASelect(int delay) throws Exception {
    virtually(() -> runTaskGroup(group -> {
      group.createTask(this::selectForEver);
      offerAndThen(delay, group::cancel);
    }));

    assertItemIsReceivedOrQueued();
  }

  private String selectForEver() throws Exception {
    while (true) {
      received.add(race(first::take, second::take));
    }
  }

  private void offerAndThen(int delay, Runnable cancel) {
    turns();
    first.offer("item");
    for (int turn = 0; turn < delay; turn++) {
      sleep(ZERO);
    }
    cancel.run();
  }

  private void assertItemIsReceivedOrQueued() {
    assertEquals(1, received.size() + first.size());
  }
}
