package dev.loopbridge.example;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loopbridge.example.Customer.Response;
import dev.loopbridge.example.LogCapture.Line;
import dev.loopbridge.example.PricingSpy.Call;
import java.util.List;
import java.util.stream.IntStream;

/** Requests that are under way together never see each other's user or trace id. */
class ContextTest extends ServiceFixture {
  private static final List<String> NAMES = List.of("alice", "bob", "carol");

  @EveryForm
  void childTasksCallAndLogAsTheirOwnRequest(String form) throws Exception {
    List<Customer> customers = IntStream.range(0, 24)
        .mapToObj(i -> new Customer(port, NAMES.get(i % NAMES.size()), traceId + "-" + i))
        .toList();
    pricing.hold("/reservations/.*");
    var responses = customers.stream()
        .map(customer -> customer.startPost(form + "/orders", TWO_MUGS_AND_TEA))
        .toList();

    pricing.calls.await(2 * customers.size(), call -> call.isTo("/reservations"));
    pricing.release();

    for (int i = 0; i < customers.size(); i++) {
      assertServedAs(customers.get(i), responses.get(i).get());
    }
  }

  private void assertServedAs(Customer customer, Response order) {
    String name = customer.name();
    long cents = name.equals("alice") ? 2160 : 2400;
    assertThat(order.json().required("customer").asString()).isEqualTo(name);
    assertThat(pricing.calls.matching(call -> call.traceId().equals(customer.traceId())))
        .extracting(Call::customer)
        .containsExactly(name, name, name, name);
    assertThat(log.lines.matching(line -> customer.traceId().equals(line.traceId())))
        .extracting(Line::message)
        .containsOnlyOnce(
            "Reserved mug for " + name,
            "Reserved tea for " + name,
            "Priced Order[id=%d, customer=%s, totalCents=%d]".formatted(order.id(), name, cents));
  }
}
