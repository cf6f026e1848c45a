package dev.loopbridge.test;

import static dev.loopbridge.Async.sleep;
import static dev.loopbridge.Async.withTimeout;
import static dev.loopbridge.reactor.ReactorBridge.await;
import static dev.loopbridge.reactor.ReactorBridge.mono;
import static dev.loopbridge.reactor.ReactorBridge.within;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.function.Supplier;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Mono;
import reactor.util.retry.Retry;

/** Timeouts, delays, retries and their keys. */
class TimePairsTest extends Pairs {
  private static final Duration LIMIT = ofSeconds(2);

  @Override
  int usualRuns() {
    return 3;
  }

  @Nested
  class Timeouts {
    private final OnShop<Long> chainForEach =
        shop -> shop.reserve("mug").timeout(LIMIT).then(shop.price("mug").timeout(LIMIT));
    private final OnShop<Long> chainOverall =
        shop -> shop.reserve("mug").then(shop.price("mug")).timeout(LIMIT);
    private final OnShop<Long> bodyForEach = shop -> mono(() -> {
      withTimeout(LIMIT, () -> await(shop.reserve("mug")));
      return withTimeout(LIMIT, () -> await(shop.price("mug")));
    });

    private OnShop<Long> bodyOverall(Duration limit) {
      return shop -> mono(() -> withTimeout(limit, () -> {
        await(shop.reserve("mug"));
        return await(shop.price("mug"));
      }));
    }

    @Test
    void oneForEachCallInBothIsRight() {
      right(onShop(chainForEach, bodyForEach));
    }

    @Test
    void theReportTellsEqualCallsApart() {
      wrong(
          onShop(
              shop -> shop.reserve("mug").then(shop.reserve("mug")).timeout(LIMIT),
              shop -> mono(() -> {
                withTimeout(LIMIT, () -> await(shop.reserve("mug")));
                return withTimeout(LIMIT, () -> await(shop.reserve("mug")));
              })),
          "When call 2 of shop.reserve(\"mug\") never answers, the chain cancels shop.reserve(\"mug\") and fails with TimeoutException 2 s after it calls shop.reserve(\"mug\"), but the body does so 2 s after it calls shop.reserve(\"mug\") for the 2nd time.");
    }

    @Test
    void oneOverallInBothIsRight() {
      right(onShop(chainOverall, bodyOverall(LIMIT)));
    }

    @Test
    void oneOverallInPlaceOfOneForEachIsWrong() {
      wrong(
          onShop(chainForEach, bodyOverall(LIMIT)),
          "When shop.price(\"mug\") never answers, the chain cancels shop.price(\"mug\") and fails with TimeoutException 2 s after it calls shop.price(\"mug\"), but the body does so 2 s after it calls shop.reserve(\"mug\").");
    }

    @Test
    void oneForEachInPlaceOfOneOverallIsWrong() {
      wrong(
          onShop(chainOverall, bodyForEach),
          "When shop.price(\"mug\") never answers, the chain cancels shop.price(\"mug\") and fails with TimeoutException 2 s after it calls shop.reserve(\"mug\"), but the body does so 2 s after it calls shop.price(\"mug\").");
    }

    @Test
    void anotherLimitIsWrong() {
      wrong(
          onShop(chainOverall, bodyOverall(ofMillis(200))),
          "When shop.reserve(\"mug\") never answers, the chain cancels shop.reserve(\"mug\") and fails with TimeoutException 2 s after it calls shop.reserve(\"mug\"), but the body does so after 200 ms.");
    }

    @Test
    void aLostTimeoutIsWrong() {
      wrong(
          onShop(chainOverall, bodyOverall(null)),
          "When shop.reserve(\"mug\") never answers, the chain cancels shop.reserve(\"mug\") and fails with TimeoutException, but the body does not.");
    }

    @Test
    void aFallbackAfterATimeoutIsRight() {
      right(onShop(
          shop -> shop.price("mug").timeout(LIMIT, shop.listPrice("mug")),
          shop -> mono(() -> {
            try {
              return withTimeout(LIMIT, () -> await(shop.price("mug")));
            } catch (TimeoutException e) {
              return await(shop.listPrice("mug"));
            }
          })));
    }
  }

  @Nested
  class Delays {
    private final OnShop<Long> chain = shop -> shop.price("mug").delayElement(ofHours(1));

    @Test
    void aSleepAfterAValueIsRight() {
      right(onShop(
          chain,
          shop -> mono(() -> {
            Long cents = await(shop.price("mug"));
            if (cents != null) {
              sleep(ofHours(1));
            }
            return cents;
          })));
    }

    @Test
    void aSleepAfterAnEmptySourceIsWrong() {
      wrong(
          onShop(
              chain,
              shop -> mono(() -> {
                Long cents = await(shop.price("mug"));
                sleep(ofHours(1));
                return cents;
              })),
          "When shop.price(\"mug\") is empty, the chain completes empty at once, but the body does so 3600 s after it calls shop.price(\"mug\").");
    }
  }

  @Nested
  class Retries {
    private static final Duration FIRST = ofMillis(100);

    private OnShop<Long> chain(long retries, double jitter) {
      return shop -> shop.price("mug")
          .retryWhen(Retry.backoff(retries, FIRST)
              .jitter(jitter)
              .onRetryExhaustedThrow((spec, signal) -> signal.failure()));
    }

    private OnShop<Long> body(long retries, Function<Integer, Duration> backOff) {
      return shop -> mono(() -> {
        for (int attempt = 0; ; attempt++) {
          try {
            return await(shop.price("mug"));
          } catch (Exception e) {
            if (attempt == retries) {
              throw e;
            }
            sleep(backOff.apply(attempt));
          }
        }
      });
    }

    private static Duration doubling(int attempt) {
      return FIRST.multipliedBy(1L << attempt);
    }

    private static Duration jittered(int attempt) {
      return doubling(attempt).plusMillis(ThreadLocalRandom.current().nextInt(50));
    }

    @Test
    void aLoopWithTheSameBackOffIsRight() {
      right(onShop(chain(3, 0), body(3, Retries::doubling)));
    }

    @Test
    void aLoopWithJitterOfItsOwnIsRight() {
      right(onShop(chain(3, 0.5), body(3, Retries::jittered)));
    }

    @Test
    void aLoopThatNeverGivesUpIsRight() {
      right(onShop(chain(Long.MAX_VALUE, 0.5), body(Long.MAX_VALUE, Retries::jittered)));
    }

    @Test
    void jitterThatRacesATimeoutIsRight() {
      Retry policy = Retry.backoff(10, FIRST);
      right(onShop(
          shop -> shop.price("mug").retryWhen(policy).timeout(ofMillis(700)),
          shop -> mono(() -> withTimeout(
              ofMillis(700),
              () -> within(call -> call.retryWhen(policy), () -> await(shop.price("mug")))))));
    }

    @Test
    void oneRetryTooFewIsWrong() {
      wrong(
          onShop(chain(3, 0.5), body(2, Retries::jittered)),
          "When shop.price(\"mug\") fails with RuntimeException on every attempt, the chain later calls shop.price(\"mug\"), but the body fails with RuntimeException(\"shop.price failed\").");
    }

    @Test
    void aBackOffThatDoesNotGrowIsWrong() {
      wrong(
          onShop(chain(3, 0), body(3, attempt -> FIRST)),
          "When shop.price(\"mug\") fails with RuntimeException on every attempt, the chain calls shop.price(\"mug\") 200 ms after it calls shop.price(\"mug\") for the 2nd time, but the body does so after 100 ms.");
    }

    @Test
    void noBackOffInPlaceOfARandomOneIsWrong() {
      wrong(
          onShop(chain(3, 0.5), body(3, attempt -> Duration.ZERO)),
          "When shop.price(\"mug\") fails with RuntimeException, the chain calls shop.price(\"mug\") a random time after it calls shop.price(\"mug\"), but the body does so at once.");
    }

    @Test
    void theLastErrorInPlaceOfRetriesExhaustedIsWrong() {
      wrong(
          onShop(
              shop -> shop.price("mug").retryWhen(Retry.fixedDelay(2, FIRST)),
              body(2, attempt -> FIRST)),
          "When shop.price(\"mug\") fails with RuntimeException on every attempt, the chain fails with RetryExhaustedException(\"Retries exhausted: 2/2\", cause=RuntimeException(\"shop.p..., but the body fails with RuntimeException(\"shop.price failed\").");
    }
  }

  @Nested
  class IdempotencyKey {
    private final OnShop<String> chain =
        shop -> shop.charge(UUID.randomUUID(), 250).retry(2);

    private Mono<String> charge(Shop shop, Supplier<UUID> key) {
      return mono(() -> {
        for (int retries = 0; ; retries++) {
          try {
            return await(shop.charge(key.get(), 250));
          } catch (Exception e) {
            if (retries == 2) {
              throw e;
            }
          }
        }
      });
    }

    @Test
    void oneKeyForAllAttemptsIsRight() {
      right(onShop(chain, shop -> {
        UUID key = UUID.randomUUID();
        return charge(shop, () -> key);
      }));
    }

    @Test
    void aNewKeyForEachAttemptIsWrong() {
      wrong(
          onShop(chain, shop -> charge(shop, UUID::randomUUID)),
          "When shop.charge(<new UUID>, 250) fails with RuntimeException, the chain calls shop.charge where argument 1 is <new UUID 1>, but in the body it is <new UUID 2>.");
    }

    @Test
    void oneKeyForAllRequestsIsWrong() {
      wrong(
          onShop(chain, shop -> charge(shop, () -> new UUID(0, 1))),
          "With no fault, the chain calls shop.charge where argument 1 is <new UUID 1>, but in the body it is 00000000-0000-0000-0000-000000000001.");
    }
  }
}
