package dev.loopbridge.stress;

import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.sleep;
import static dev.loopbridge.contract.Steps.eventually;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loopbridge.EventLoop;
import dev.loopbridge.Task;
import dev.loopbridge.behaviour.LibraryLog;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.logging.Level;

/** A program in which a body computes on the only carrier thread, while another loop has work. */
final class Carriers {
  private static final Duration SLICE = ofMillis(20);
  private static final int FEW_SLICES = 10;

  private Carriers() {}

  public static void main(String[] arguments) throws Exception {
    try (EventLoop busy = EventLoop.create();
        EventLoop other = EventLoop.create()) {
      othersRunWithinAFewSlices(busy, other);
      aBodyThatStarvesOthersIsLogged(busy, other);
    }
    System.out.println("shared");
  }

  private static void othersRunWithinAFewSlices(EventLoop busy, EventLoop other) throws Exception {
    AtomicInteger slices = new AtomicInteger();
    Task<Void> computing = busy.createTask(() -> {
      while (true) {
        for (long start = System.nanoTime(); System.nanoTime() - start < SLICE.toNanos(); ) {
          Thread.onSpinWait();
        }
        slices.incrementAndGet();
        sleep(Duration.ZERO);
      }
    });
    eventually(() -> slices.get() > 0, () -> "The body never ran.");
    for (int round = 0; round < 50; round++) {
      Task<Integer> visitor = other.createTask(slices::get);
      int asked = slices.get();
      assertThat(other.runUntilComplete(visitor) - asked).isLessThanOrEqualTo(FEW_SLICES);
    }
    computing.cancel();
  }

  private static void aBodyThatStarvesOthersIsLogged(EventLoop busy, EventLoop other)
      throws Exception {
    AtomicBoolean computing = new AtomicBoolean();
    busy.createTask(() -> createTask("hog", () -> {
          for (computing.set(true); computing.get(); ) {
            Thread.onSpinWait();
          }
        })
        .await());
    eventually(computing::get, () -> "The body never ran.");
    try (LibraryLog warnings = LibraryLog.at(Level.WARNING)) {
      other.createTask(() -> 1);
      assertThat(warnings.blockUntilMessageWith("\"hog\"")).contains("wait for a processor");
    } finally {
      computing.set(false);
    }
  }
}
