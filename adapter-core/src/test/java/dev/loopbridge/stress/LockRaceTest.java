package dev.loopbridge.stress;

import static dev.loopbridge.Async.gather;
import static dev.loopbridge.Async.run;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.loopbridge.EventLoop;
import dev.loopbridge.sync.AsyncLock;
import dev.loopbridge.sync.Permit;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A free lock is taken and given back without its monitor, while another loop joins the line. */
class LockRaceTest {
  private static final int ROUNDS = 400;
  private static final int TIMES = 50;

  private final AsyncLock lock = new AsyncLock();
  // Under the lock.
  private int count;

  @Test
  void loopsThatMeetAtALockNeitherShareItNorMissItsRelease() throws Exception {
    SplittableRandom random = new SplittableRandom(1);
    List<StartLine> lines =
        Stream.generate(() -> new StartLine(random)).limit(ROUNDS).toList();

    try (EventLoop left = EventLoop.create();
        EventLoop right = EventLoop.create()) {
      run(() -> gather(
              left.createTask(() -> lines.forEach(line -> count(line::crossLeft))),
              right.createTask(() -> lines.forEach(line -> count(line::crossRight))))
          .await());
    }

    assertEquals(2 * ROUNDS * TIMES, count);
    assertEquals("AsyncLock[free, 0 waiting]", lock.toString());
  }

  private void count(Runnable start) {
    start.run();
    for (int i = 0; i < TIMES; i++) {
      try (Permit permit = lock.acquire()) {
        count++;
      }
    }
  }
}
