package dev.loopbridge.reactor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loopbridge.stress.Fork;
import java.util.List;
import org.junit.jupiter.api.Test;

class BlockHoundTest {
  private static final List<String> OPTIONS = List.of(
      "-XX:+AllowRedefinitionToAddDeleteMethods",
      "-Djdk.attach.allowAttachSelf=true",
      "-XX:TieredStopAtLevel=1");

  @Test
  void nonBlockingThreadsSubscribeSignalRequestAndCancelWithoutBlocking() throws Exception {
    String output = Fork.run(OPTIONS, UnderBlockHound.class);

    assertThat(output).contains("Blocking calls: []");
    // The same JVM then blocks on purpose, in user code that the library calls on such a thread.
    assertThat(output).contains("Caught in a cancel hook: true", "Caught in a discard hook: true");
  }
}
