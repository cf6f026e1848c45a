package dev.loopbridge.stress;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

/** Memory stays flat over an endless source. {@code -Dendless.items} sets how far it is read. */
class EndlessSourceTest {
  private static final int ITEMS = Integer.getInteger("endless.items", 20_000);

  @Test
  void memoryStaysFlatInEachFormOverAnEndlessSource() throws Exception {
    String output = Fork.run(
        List.of("-Xmx32m", "-XX:MarkSweepDeadRatio=0"),
        EndlessSource.class,
        Integer.toString(ITEMS));

    System.out.print(output);
    for (EndlessSource.Form form : EndlessSource.Form.values()) {
      assertThat(output).contains(ITEMS + " items of " + form);
    }
  }
}
