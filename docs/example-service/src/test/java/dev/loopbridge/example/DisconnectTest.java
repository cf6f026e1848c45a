package dev.loopbridge.example;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loopbridge.example.PricingSpy.Call;
import java.net.Socket;

/** When a client leaves, the service hangs up on the calls that it was making for it. */
class DisconnectTest extends ServiceFixture {
  @EveryForm
  void allThreeCallsOfAnOfferStop(String form) throws Exception {
    leaveDuring("GET", form + "/offers/mug", "", "/prices/mug", "/stock/mug", "/shipping/350");
  }

  @EveryForm
  void theCallsOfAnOrderAndOfItsChildTasksStop(String form) throws Exception {
    leaveDuring(
        "POST",
        form + "/orders",
        TWO_MUGS_AND_TEA,
        "/prices/mug",
        "/reservations/mug/2",
        "/reservations/tea/1");

    transactions.endings.awaitFirst();
    assertThat(pricing.calls.all()).extracting(Call::path).doesNotContain("/prices/tea");
  }

  @EveryForm
  void theFetchOfTheNextPageStops(String form) throws Exception {
    leaveDuring("GET", form + "/prices", "", "/pages/1");
  }

  @EveryForm
  void theStreamBehindServerSentEventsStops(String form) throws Exception {
    leaveDuring("GET", form + "/sales/tea", "", "/sales/tea");
  }

  /** Disconnects while exactly these calls are under way, and expects each to be abandoned. */
  private void leaveDuring(String method, String path, String body, String... upstreamPaths)
      throws Exception {
    String held = String.join("|", upstreamPaths);
    pricing.hold(held);
    try (Socket client = alice.dial(method, path, body)) {
      pricing.calls.await(upstreamPaths.length, call -> call.path().matches(held));
      assertThat(pricing.abandoned.matching(call -> call.path().matches(held))).isEmpty();
    }

    assertThat(pricing.abandoned.await(upstreamPaths.length, call -> call.path().matches(held)))
        .extracting(Call::path)
        .containsExactlyInAnyOrder(upstreamPaths);
  }
}
