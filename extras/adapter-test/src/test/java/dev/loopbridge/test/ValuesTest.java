package dev.loopbridge.test;

import static dev.loopbridge.Async.await;
import static dev.loopbridge.Async.withTimeout;
import static dev.loopbridge.Async.zip;
import static dev.loopbridge.reactor.ReactorBridge.await;
import static dev.loopbridge.reactor.ReactorBridge.awaitOptional;
import static dev.loopbridge.reactor.ReactorBridge.mono;
import static dev.loopbridge.reactor.ReactorBridge.toFuture;
import static java.time.Duration.ofSeconds;
import static org.mockito.Mockito.mock;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Date;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Mono;

/** How arguments, items and exceptions are compared. */
class ValuesTest extends Pairs {
  /** Has no equals, and changes. */
  static class Order {
    String status = "new";
    final List<Line> lines = new ArrayList<>();
    transient int cachedHash = ThreadLocalRandom.current().nextInt();
  }

  static class Line {
    final Order order;
    final long cents;

    Line(Order order, long cents) {
      this.order = order;
      this.cents = cents;
    }
  }

  record Stamped(Object stamp, long cents) {}

  static class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1L;
    final int status;

    Refusal(int status) {
      this.status = status;
    }
  }

  /** Both forms save what they are given, and emit nothing. */
  private static MigrationCheck saving(Supplier<Object> ofChain, Supplier<Object> ofBody) {
    return onShop(
        shop -> shop.save(ofChain.get()), shop -> mono(() -> await(shop.save(ofBody.get()))));
  }

  private static Order orderOf(long... cents) {
    Order order = new Order();
    for (long each : cents) {
      order.lines.add(new Line(order, each));
    }
    return order;
  }

  @Test
  void objectsWithoutEqualsAreComparedByTheirFieldsEvenInACycle() {
    right(saving(() -> orderOf(1, 2), () -> orderOf(1, 2)));
    wrong(
        saving(() -> orderOf(1, 2), () -> orderOf(1, 3)),
        "With no fault, the chain calls shop.save where Order.lines[1].cents is 2, but in the body it is 3.");
  }

  @Test
  void anArgumentCountsAsItWasAtSubscription() {
    OnShop<Void> chain = shop -> {
      Order order = new Order();
      return Mono.fromRunnable(() -> order.status = "paid").then(shop.save(order));
    };
    right(onShop(
        chain,
        shop -> mono(() -> {
          Order order = new Order();
          order.status = "paid";
          await(shop.save(order));
        })));
    wrong(
        onShop(
            chain,
            shop -> mono(() -> {
              Order order = new Order();
              await(shop.save(order));
              order.status = "paid";
            })),
        "With no fault, the chain calls shop.save where Order.status is \"paid\", but in the body it is \"new\".");
  }

  @Test
  void theClassOfACollectionAndTheOrderOfASetOrMapDoNotCount() {
    right(saving(
        () -> List.of(
            Set.of("a", "b", "c"), Map.of("x", new int[] {1}, "y", Optional.empty()), new byte[] {1
            }),
        () -> {
          Map<String, Object> map = new LinkedHashMap<>();
          map.put("y", Optional.empty());
          map.put("x", new int[] {1});
          return new ArrayList<>(
              List.of(new TreeSet<>(List.of("c", "a", "b")), map, new byte[] {1}));
        }));
  }

  @Test
  void aMissingKeyIsNamed() {
    wrong(
        saving(() -> Map.of("x", 1, "y", 2), () -> Map.of("x", 1)),
        "With no fault, the chain calls shop.save where argument 1[\"y\"] is 2, but in the body it is nothing.");
  }

  @Test
  void ofALongTextOnlyThePlaceThatDiffersIsShown() {
    wrong(
        saving(
            () -> "x".repeat(500) + "1" + "y".repeat(500),
            () -> "x".repeat(500) + "2" + "y".repeat(500)),
        "With no fault, the chain calls shop.save where argument 1 is ...xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx1yyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyy..., but in the body it is ...xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx2yyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyy....");
  }

  @Test
  @SuppressWarnings({"JavaUtilDate", "JavaTimeDefaultTimeZone"})
  void theCurrentTimeAndNewUuidsAreMaskedInEachUsualForm() {
    Supplier<Object> now = () -> List.of(
        Instant.now(),
        LocalDateTime.now(),
        new Date(),
        System.currentTimeMillis(),
        Instant.now().getEpochSecond(),
        "at " + Instant.now() + " as " + UUID.randomUUID(),
        Set.copyOf(Stream.generate(UUID::randomUUID).limit(3).toList()),
        Map.of(UUID.randomUUID(), 1));
    right(saving(now, now));
  }

  @Test
  void aFieldBesideAMaskedTimeStillCounts() {
    wrong(
        saving(() -> new Stamped(Instant.now(), 1), () -> new Stamped(Instant.now(), 2)),
        "With no fault, the chain calls shop.save where Stamped.cents is 1, but in the body it is 2.");
  }

  @Test
  void fixedTimesAndUuidsAreCompared() {
    wrong(
        saving(() -> Instant.EPOCH, () -> Instant.EPOCH.plusSeconds(1)),
        "With no fault, the chain calls shop.save(1970-01-01T00:00:00Z), but the body calls shop.save(1970-01-01T00:00:01Z).");
    wrong(
        saving(() -> new UUID(0, 1), () -> new UUID(0, 2)),
        "With no fault, the chain calls shop.save(00000000-0000-0000-0000-000000000001), but the body calls shop.save(00000000-0000-0000-0000-000000000002).");
  }

  @Test
  void callsThatDifferOnlyInAFixedUuidAreToldApart() {
    UUID first = new UUID(0, 1);
    UUID second = new UUID(0, 2);
    wrong(
        onShop(
            shop -> Mono.when(shop.charge(first, 5), shop.charge(second, 5)),
            shop -> mono(() -> zip(
                toFuture(shop.charge(second, 5).single()),
                toFuture(shop.charge(first, 5)),
                (one, other) -> null))),
        "When shop.charge(00000000-0000-0000-0000-000000000002, 5) is empty, the chain later completes empty, but the body cancels shop.charge(00000000-0000-0000-0000-000000000001, 5) and fails with NoSuchElementException.");
  }

  @Test
  void theCurrentTimeInPlaceOfAFixedOneIsWrong() {
    wrong(
        saving(() -> new Stamped(Instant.EPOCH, 1), () -> new Stamped(Instant.now(), 1)),
        "With no fault, the chain calls shop.save where Stamped.stamp is 1970-01-01T00:00:00Z, but in the body it is <time>.");
  }

  @Test
  void aRandomValueIsRefusedUntilComparingHidesIt() {
    Supplier<Object> random = () -> List.of(new Stamped(Math.random(), 1));
    refused(saving(random, random), "The chain differs from itself", "[0].stamp", "comparing(");
    right(saving(random, random).comparing(Stamped.class, Stamped::cents));
  }

  @Test
  void comparingMayReturnItsOwnType() {
    MigrationCheck check = saving(() -> new BigDecimal("1.0"), () -> new BigDecimal("1.00"));
    wrong(
        check,
        "With no fault, the chain calls shop.save(1.0), but the body calls shop.save(1.00).");
    right(check.comparing(BigDecimal.class, BigDecimal::stripTrailingZeros));
  }

  @Test
  void functionsSourcesAndMocksAreNotLookedInto() {
    Runnable listener = mock(Runnable.class);
    right(saving(
        () -> List.<Object>of((Supplier<Long>) () -> 1L, Mono.just(1), listener, new Object()),
        () -> List.<Object>of((Supplier<Long>) () -> 1L, mono(() -> 1), listener, new Object())));
  }

  @Test
  void anExceptionsOwnFieldsCount() {
    wrong(
        onShop(
            shop -> shop.price("mug").switchIfEmpty(Mono.error(() -> new Refusal(404))),
            shop ->
                mono(() -> awaitOptional(shop.price("mug")).orElseThrow(() -> new Refusal(400)))),
        "When shop.price(\"mug\") is empty, the chain fails with Refusal where status is 404, but in the body it is 400.");
  }

  @Test
  void aStockMessageDoesNotCountInsideAWrapperEither() {
    Function<Throwable, Exception> wrap =
        e -> new IllegalStateException("no price: " + e.getMessage(), e);
    right(onShop(
        shop -> shop.price("mug").timeout(ofSeconds(1)).onErrorMap(wrap),
        shop -> mono(() -> {
          try {
            return withTimeout(ofSeconds(1), () -> await(shop.price("mug")));
          } catch (Exception e) {
            throw wrap.apply(e);
          }
        })));
  }

  @Test
  void aValueThatCannotBeReadIsRefused() {
    Supplier<Object> deep = () -> Stream.<Object>iterate("end", inner -> new Stamped(inner, 0))
        .skip(500)
        .findFirst()
        .orElseThrow();
    refused(saving(deep, deep), "cannot read", "Stamped", "comparing(");
  }
}
