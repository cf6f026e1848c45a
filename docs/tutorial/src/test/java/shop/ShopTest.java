package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.loopbridge.test.CoroutineTest;
import org.junit.jupiter.api.Test;

class ShopTest {
  @Test
  @CoroutineTest(virtualTime = true)
  void aKettleCostsSix() {
    assertEquals(6, Hello.priceOf("kettle"));
  }
}
