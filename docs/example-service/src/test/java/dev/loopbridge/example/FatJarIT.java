package dev.loopbridge.example;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.loopbridge.example.PricingSpy.Call;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/**
 * The packaged service, where the library is a nested jar that only Boot's class loader can see.
 * Reactor's automatic propagation is off, so an MDC that is right in a task is the bridge's work.
 */
class FatJarIT {
  private final PricingSpy spy = new PricingSpy();
  private final Journal<String> output = new Journal<>();
  private Process service;

  @AfterEach
  void stop() throws InterruptedException {
    spy.close();
    service.destroyForcibly().waitFor();
  }

  @Test
  void migratedEndpointsKnowTheUserAndTheTraceId() throws Exception {
    PricingSpy.Script pricing = spy.follow("");
    var bob = new Customer(start(), "bob", "trace-42");

    var order = bob.post("/migrated/orders", "[{\"sku\":\"mug\",\"quantity\":2}]");
    var offer = bob.get("/migrated/offers/mug");

    assertThat(order.body()).isEqualTo("{\"id\":1,\"customer\":\"bob\",\"totalCents\":1800}");
    assertThat(offer.json().required("shippingCents").asLong()).isEqualTo(335);
    assertThat(pricing.calls.all())
        .extracting(Call::customer, Call::traceId)
        .hasSize(5)
        .containsOnly(tuple("bob", "trace-42"));
    assertThat(output.await(line -> line.contains("Priced Order"))).contains("[trace-42]");
    assertThat(output.await(line -> line.endsWith("Reserved mug for bob"))).contains("[trace-42]");
  }

  /** Starts the jar and returns its port. */
  private int start() throws Exception {
    service = new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-jar",
            System.getProperty("fatJar"),
            "--server.port=0",
            "--pricing.url=" + spy.url(),
            "--spring.reactor.context-propagation=limited")
        .redirectErrorStream(true)
        .start();
    new Thread(() -> service.inputReader().lines().forEach(output::add)).start();
    String started = output.await(line -> line.contains("Netty started on port"));
    return Integer.parseInt(started.replaceAll(".* port (\\d+).*", "$1"));
  }
}
