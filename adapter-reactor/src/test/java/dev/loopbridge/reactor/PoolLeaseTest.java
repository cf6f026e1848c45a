package dev.loopbridge.reactor;

import static dev.loopbridge.Async.runTaskGroup;
import static dev.loopbridge.Async.sleep;
import static dev.loopbridge.Async.withTimeout;
import static dev.loopbridge.contract.Steps.eventually;
import static dev.loopbridge.reactor.ReactorBridge.await;
import static dev.loopbridge.reactor.ReactorBridge.mono;
import static dev.loopbridge.reactor.ReactorBridge.using;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.loopbridge.Async;
import dev.loopbridge.TimeSource;
import dev.loopbridge.contract.Fixture;
import java.time.Duration;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.pool.InstrumentedPool;
import reactor.pool.PoolBuilder;

/** {@code using} returns each lease of a real pool, however its cancels collide. */
class PoolLeaseTest extends Fixture {
  private static final int SIZE = 8;

  @Test
  void noLeaseLeaksWhenOneTimeoutStrikesDuringTheReleaseAfterAnother() throws Exception {
    InstrumentedPool<Object> pool = newPool(mono(() -> pause(ofSeconds(2))).then());

    Async.run(
        TimeSource.virtual(),
        () -> runTaskGroup(group -> {
          for (int request = 0; request < 3 * SIZE; request++) {
            group.createTask(() -> assertThrows(
                TimeoutException.class,
                () -> withTimeout(
                    ofSeconds(2),
                    () -> withTimeout(ofSeconds(1), () -> query(pool, Mono.never())))));
          }
        }));

    assertAllReturned(pool);
  }

  @Test
  void noLeaseLeaksWhenTimeoutsOnOtherThreadsRaceWithTheHandOver() {
    InstrumentedPool<Object> pool =
        newPool(Mono.delay(Duration.ofNanos(100_000)).then());

    Long requests = Flux.range(0, 400)
        .flatMap(
            request -> mono(() -> queryOrGiveUp(pool))
                .timeout(Duration.ofNanos(500_000 + 5_000L * request))
                .onErrorReturn(TimeoutException.class, RESULT),
            2 * SIZE)
        .count()
        .block();

    assertEquals(400, requests);
    assertAllReturned(pool);
  }

  private static Integer query(InstrumentedPool<Object> pool, Mono<Integer> query)
      throws Exception {
    return using(pool.acquire(), lease -> await(query), lease -> Mono.defer(lease::release));
  }

  private static Integer queryOrGiveUp(InstrumentedPool<Object> pool) throws Exception {
    try {
      return withTimeout(ofMillis(1), () -> query(pool, Mono.never()));
    } catch (TimeoutException late) {
      return RESULT;
    }
  }

  private static Integer pause(Duration length) {
    sleep(length);
    return RESULT;
  }

  private InstrumentedPool<Object> newPool(Mono<Void> reset) {
    InstrumentedPool<Object> pool = PoolBuilder.from(Mono.fromSupplier(Object::new))
        .sizeBetween(0, SIZE)
        .releaseHandler(connection -> reset)
        .buildPool();
    afterTest(pool::dispose);
    return pool;
  }

  private void assertAllReturned(InstrumentedPool<Object> pool) {
    blockUntilNoTaskIsLive();
    InstrumentedPool.PoolMetrics metrics = pool.metrics();
    eventually(
        () -> metrics.idleSize() == metrics.allocatedSize(),
        () -> metrics.idleSize() + " of " + metrics.allocatedSize() + " connections are back.");
    assertThat(metrics.allocatedSize()).isPositive();
    assertEquals(0, metrics.acquiredSize());
    assertEquals(0, metrics.pendingAcquireSize());
  }
}
