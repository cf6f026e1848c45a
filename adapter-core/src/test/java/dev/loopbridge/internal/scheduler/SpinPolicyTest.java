package dev.loopbridge.internal.scheduler;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SpinPolicyTest {
  private final SpinPolicy policy = new SpinPolicy();

  @Test
  void eachWastedSpinMakesTheNextRarerUpToALimit() {
    List<Integer> breaks =
        IntStream.range(0, 13).mapToObj(i -> breakAfter(false)).toList();

    assertEquals(List.of(2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 4096), breaks);
  }

  @Test
  void aSpinThatPaysOffForgivesTheWastedOnes() {
    breakAfter(false);
    breakAfter(false);

    assertEquals(1, breakAfter(true));
    assertEquals(2, breakAfter(false));
  }

  @Test
  void aPostStartsABreak() {
    policy.onPost();

    assertEquals(64, handOffsUntilASpin());
    assertEquals(1, handOffsUntilASpin());
  }

  @Test
  void aPostDoesNotShortenALongerBreak() {
    IntStream.range(0, 7).forEach(i -> policy.onSpin(false));
    policy.onPost();

    assertEquals(128, handOffsUntilASpin());
  }

  private int breakAfter(boolean paidOff) {
    policy.onSpin(paidOff);
    return handOffsUntilASpin();
  }

  private int handOffsUntilASpin() {
    int handOffs = 1;
    while (!policy.isWorthSpinning()) {
      handOffs++;
    }
    return handOffs;
  }
}
