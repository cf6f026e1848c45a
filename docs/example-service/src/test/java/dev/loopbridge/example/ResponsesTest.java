package dev.loopbridge.example;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loopbridge.example.Customer.Response;
import dev.loopbridge.example.PricingSpy.Call;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;

/** Every form gives the same answers. */
class ResponsesTest extends ServiceFixture {
  private static final String HEARTBEAT = ":heartbeat";

  @EveryForm
  void anOrderIsPricedDiscountedAndSaved(String form) {
    Response placed = alice.post(form + "/orders", TWO_MUGS_AND_TEA);

    String order = "{\"id\":%d,\"customer\":\"alice\",\"totalCents\":2160}".formatted(placed.id());
    assertThat(placed).isEqualTo(new Response(201, order));
    assertThat(alice.get(form + "/orders/" + placed.id())).isEqualTo(new Response(200, order));
    assertThat(count("order_lines where order_id = " + placed.id())).isEqualTo(2);
    assertThat(pricing.calls.all())
        .extracting(Call::path)
        .containsExactlyInAnyOrder(
            "/prices/mug", "/prices/tea", "/reservations/mug/2", "/reservations/tea/1");
  }

  @EveryForm
  void anOrderIsHiddenFromOtherCustomers(String form) {
    long id = alice.post(form + "/orders", TWO_MUGS_AND_TEA).id();

    Response response = new Customer(port, "bob", traceId).get(form + "/orders/" + id);

    assertThat(response.problem()).isEqualTo("404 There is no order " + id);
  }

  @EveryForm
  void badCredentialsAndBadItemsAreRefused(String form) {
    var impostor = new Customer(port, "alice", "bob-key", traceId);
    String noMugs = "[{\"sku\":\"mug\",\"quantity\":0}]";

    assertThat(impostor.post(form + "/orders", TWO_MUGS_AND_TEA).status()).isEqualTo(401);
    assertThat(alice.post(form + "/orders", noMugs).status()).isEqualTo(400);
    assertThat(pricing.calls.all()).isEmpty();
  }

  @EveryForm
  void anOfferMakesItsThreeCallsAtOnce(String form) throws Exception {
    pricing.hold(".*");
    var offer = alice.startGet(form + "/offers/kettle");

    pricing.calls.await(3, call -> true);
    pricing.release();

    assertThat(offer.get().body()).isEqualTo("""
        {"name":"Steel kettle","cents":4000,"stock":100,"shippingCents":420}""");
  }

  @EveryForm
  void anOfferOfAnUnknownProductMakesNoCall(String form) {
    assertThat(alice.get(form + "/offers/anvil").problem()).isEqualTo("404 There is no anvil");
    assertThat(pricing.calls.all()).isEmpty();
  }

  @EveryForm
  void thePriceListEndsWithTheLastPage(String form) {
    Response prices = alice.get(form + "/prices");

    assertThat(prices.body()).isEqualTo("""
        [{"sku":"kettle","cents":4000},{"sku":"mug","cents":900},{"sku":"spoon","cents":200},\
        {"sku":"tea","cents":600},{"sku":"teapot","cents":2500}]""");
    assertThat(pricing.calls.all())
        .extracting(Call::path)
        .containsExactly("/pages/0", "/pages/1", "/pages/2");
  }

  @EveryForm
  void aQuietSaleHasAHeartbeatThatEndsWithIt(String form) throws Exception {
    pricing.hold("/sales/.*");
    try (Stream<String> response = alice.stream(form + "/sales/tea")) {
      Iterator<String> events = response.filter(line -> !line.isEmpty()).iterator();
      assertThat(List.of(events.next(), events.next())).containsOnly(HEARTBEAT);

      pricing.release();
      List<String> rest = new ArrayList<>();
      events.forEachRemaining(rest::add);

      assertThat(rest)
          .filteredOn(event -> !event.equals(HEARTBEAT))
          .containsExactly(
              "data: {\"sku\":\"tea\",\"cents\":540}",
              "data: {\"sku\":\"tea\",\"cents\":480}",
              "data: {\"sku\":\"tea\",\"cents\":420}");
    }
  }

  @EveryForm
  void anUnavailablePriceIsRetriedWithBackOff(String form) {
    pricing.refusePrices(3);

    assertThat(alice.post(form + "/orders", TWO_MUGS_AND_TEA).status()).isEqualTo(201);

    List<Call> attempts = pricing.calls.matching(call -> call.isTo("/prices/mug"));
    assertThat(attempts).hasSize(4);
    for (int retry = 0; retry < 3; retry++) {
      long pause = attempts.get(retry + 1).nanoTime() - attempts.get(retry).nanoTime();
      assertThat(pause).isGreaterThanOrEqualTo(MILLISECONDS.toNanos(50L << retry));
    }
  }

  @EveryForm
  void theLastFailureIsReportedWhenTheRetriesRunOut(String form) {
    pricing.refusePrices(4);

    Response response = alice.post(form + "/orders", TWO_MUGS_AND_TEA);

    assertThat(response.problem()).isEqualTo("503 Pricing answered: try later");
    assertThat(pricing.calls.matching(call -> call.isTo("/prices"))).hasSize(4);
  }
}
