package dev.loopbridge.spring.internal;

import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.sleep;
import static dev.loopbridge.Async.toThread;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loopbridge.Async;
import dev.loopbridge.Task;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

@ExtendWith(OutputCaptureExtension.class)
class CleanUpWaitTest {
  @Test
  void givesUpOnATaskThatNeverEndsAndNamesIt(CapturedOutput log) throws Exception {
    Async.run(() -> {
      Task<Void> endless = createTask("endless", () -> sleep(Duration.ofDays(1)));

      assertThat(toThread(() -> CleanUpWait.until(endless::isDone, "Closing", Duration.ZERO)))
          .isFalse();
    });

    assertThat(log).contains("Closing, though tasks still run", "\"endless\"");
  }
}
