package example;

import static dev.loopbridge.Async.sleep;
import static dev.loopbridge.rxjava.RxBridge.await;
import static dev.loopbridge.rxjava.RxBridge.single;
import static dev.loopbridge.test.MigrationCheck.compare;
import static java.util.concurrent.TimeUnit.HOURS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.loopbridge.test.CoroutineTest;
import dev.loopbridge.test.MigrationCheck;
import io.reactivex.rxjava3.core.Single;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** adapter-test with RxJava and JUnit 5, and without Reactor. */
class BankTest {
  interface Bank {
    Single<Long> balance(String account);
  }

  private final Bank bank = account -> Single.just(120L);

  @Test
  void reactorIsAbsent() {
    assertThrows(ClassNotFoundException.class, () -> Class.forName("reactor.core.publisher.Mono"));
  }

  @Test
  void onlyTheSameDelayPasses() {
    withSleepOf(1).assertSame();
    assertThrows(AssertionError.class, withSleepOf(2)::assertSame);
  }

  @Test
  @CoroutineTest(virtualTime = true)
  void aTestAwaitsOnVirtualTime() throws Exception {
    sleep(Duration.ofHours(1));
    assertEquals(120L, await(bank.balance("a")));
  }

  private MigrationCheck withSleepOf(int hours) {
    return compare(
        probe -> probe.watch(Bank.class, bank).balance("a").delay(1, HOURS).toFlowable(),
        probe -> single(() -> {
              long balance = await(probe.watch(Bank.class, bank).balance("a"));
              sleep(Duration.ofHours(hours));
              return balance;
            })
            .toFlowable());
  }
}
