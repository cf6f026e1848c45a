package dev.loopbridge.contract;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopbridge.EventLoop;
import org.junit.jupiter.api.Test;

/** The check for leaked tasks stays on, whatever an earlier test has left behind. */
class FixtureTest {
  @Test
  void aLeakedTaskIsNoticedBesideOneThatAnEarlierTestLeft() throws Exception {
    Fixture fixture = new Fixture() {};
    try (EventLoop earlier = EventLoop.create()) {
      earlier.createTask(Steps::hang);
      fixture.watch();
      assertFalse(fixture.hasLiveTasks());
      try (EventLoop own = EventLoop.create()) {
        own.createTask(Steps::hang);
        assertTrue(fixture.hasLiveTasks());
      } finally {
        fixture.nothingIsLeftBehind();
      }
    }
  }
}
