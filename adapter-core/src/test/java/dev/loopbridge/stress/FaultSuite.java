package dev.loopbridge.stress;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loopbridge.contract.Bridge;
import java.util.List;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Every fault that a bridge must survive. Its tests extend this once, with their description. */
public abstract class FaultSuite {
  private final Bridge described;

  protected FaultSuite(Bridge described) {
    this.described = described;
  }

  @Test
  void aStackOverflowInAnAwaitLeavesTheLoopRunning() throws Exception {
    Overflows.fork(described);
  }

  @ParameterizedTest
  @EnumSource
  void memoryStaysFlatInAStreamingBody(FlatMemory.Work work) throws Exception {
    int steps = work == FlatMemory.Work.TASKS ? Sizes.tasks(1_000_000, 10_000) : 1_000_000;

    String output = Fork.run(
        List.of("-Xmx64m", "-XX:MarkSweepDeadRatio=0"),
        FlatMemory.class,
        described.getClass().getName(),
        work.name(),
        Integer.toString(steps));

    assertThat(output).contains(steps + " steps of " + work);
  }

  @Test
  void unmigratedSynchronizedCodeFreezesNoBodyOrIsWarnedOf() throws Exception {
    List<String> oneCarrier =
        List.of("-Djdk.virtualThreadScheduler.parallelism=1", "-XX:TieredStopAtLevel=1");

    assertThat(Fork.run(oneCarrier, Pinning.class, described.getClass().getName()))
        .contains("passed");
  }

  @Nested
  final class OnASharedLoop extends BridgeFaults {
    OnASharedLoop() {
      super(described);
    }
  }
}
