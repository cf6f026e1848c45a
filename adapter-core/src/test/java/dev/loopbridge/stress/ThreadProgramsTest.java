package dev.loopbridge.stress;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ThreadProgramsTest {
  @Test
  void aWrongPropertyIsTheSameClearErrorEachTime() throws Exception {
    assertPasses(ThreadPrograms.WRONG_PROPERTY, "loom");
  }

  @Test
  void pooledThreadsAreReusedCarryNothingOverAndEnd() throws Exception {
    assertPasses(ThreadPrograms.POOLED_THREADS_CARRY_NOTHING_OVER, "pooled");
  }

  @Test
  void twoThousandPlatformTasksAreWarnedOfOnce() throws Exception {
    assertPasses(ThreadPrograms.MANY_PLATFORM_TASKS, "platform");
  }

  @ParameterizedTest
  @CsvSource({
    "A_BURST_USES_UP_THE_THREADS, platform",
    "A_BURST_USES_UP_THE_THREADS, pooled",
    "OTHERS_HAVE_USED_UP_THE_THREADS, platform"
  })
  void runningOutOfThreadsFailsOnlyTheWorkThatNeededOne(ThreadPrograms program, String threads)
      throws Exception {
    assumeTrue(Files.isExecutable(Path.of("/usr/bin/prlimit")), "It needs Linux's prlimit");

    assertPasses(program, threads, "-Xss" + ThreadPrograms.STACK_SIZE, "-Xmx64m");
  }

  private static void assertPasses(ThreadPrograms program, String threads, String... more)
      throws Exception {
    List<String> options = new ArrayList<>(List.of(more));
    options.addAll(List.of("-XX:TieredStopAtLevel=1", "-Dloopbridge.threads=" + threads));
    assertThat(Fork.run(options, ThreadPrograms.class, program.name())).contains("passed");
  }
}
