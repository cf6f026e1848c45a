package example;

import static dev.loopbridge.Async.withTimeout;
import static dev.loopbridge.reactor.ReactorBridge.await;
import static dev.loopbridge.reactor.ReactorBridge.awaitSingle;
import static dev.loopbridge.reactor.ReactorBridge.mono;
import static dev.loopbridge.test.MigrationCheck.assertSameBehaviour;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopbridge.test.CoroutineTest;
import dev.loopbridge.test.Form;
import dev.loopbridge.test.Probe;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Mono;

/** adapter-test with Reactor and JUnit 6, and with neither RxJava nor Mockito. */
class OrdersTest {
  interface Store {
    Mono<Product> find(String sku);
  }

  record Product(String sku) {}

  static class Clerk {}

  private static final Duration LIMIT = Duration.ofHours(1);

  private final Store store = sku -> Mono.just(new Product(sku));
  private final Form<Product> chain = probe -> find(probe).timeout(LIMIT);

  @Test
  void theOptionalLibrariesAreAbsent() {
    assertThrows(
        ClassNotFoundException.class, () -> Class.forName("io.reactivex.rxjava3.core.Single"));
    assertThrows(ClassNotFoundException.class, () -> Class.forName("org.mockito.Mockito"));
  }

  @Test
  void aFaithfulBodyPasses() {
    assertSameBehaviour(chain, probe -> mono(() -> withTimeout(LIMIT, () -> await(find(probe)))));
  }

  @Test
  void aSlipIsReported() {
    Form<Product> body = probe -> mono(() -> withTimeout(LIMIT, () -> awaitSingle(find(probe))));

    AssertionError report =
        assertThrows(AssertionError.class, () -> assertSameBehaviour(chain, body));
    assertTrue(report.getMessage().endsWith(".except(\"store.find\", EMPTY)"), report.getMessage());
  }

  @Test
  void watchingAClassAsksForMockito() {
    Form<Clerk> form = probe -> Mono.just(probe.watch(Clerk.class, new Clerk()));

    Exception refusal =
        assertThrows(IllegalStateException.class, () -> assertSameBehaviour(form, form));
    assertTrue(refusal.getMessage().contains("org.mockito:mockito-core"), refusal.getMessage());
  }

  @Test
  @CoroutineTest
  void aTestAwaits() throws Exception {
    assertEquals(new Product("kettle"), await(store.find("kettle")));
  }

  private Mono<Product> find(Probe probe) {
    return probe.watch(Store.class, store).find("kettle");
  }
}
