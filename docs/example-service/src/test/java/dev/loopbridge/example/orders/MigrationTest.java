package dev.loopbridge.example.orders;

import static dev.loopbridge.Async.run;
import static dev.loopbridge.reactor.ReactorBridge.flux;
import static dev.loopbridge.reactor.ReactorBridge.mono;
import static dev.loopbridge.test.Fault.EMPTY;
import static dev.loopbridge.test.MigrationCheck.assertSameBehaviour;
import static dev.loopbridge.test.MigrationCheck.compare;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofSeconds;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.ArgumentMatchers.anyInt;
import static org.mockito.ArgumentMatchers.anyLong;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.when;
import static org.springframework.security.core.context.ReactiveSecurityContextHolder.withAuthentication;

import dev.loopbridge.example.pricing.Loyalty;
import dev.loopbridge.example.pricing.Price;
import dev.loopbridge.example.pricing.PricePage;
import dev.loopbridge.example.pricing.PricingClient;
import dev.loopbridge.test.MigrationCheck;
import dev.loopbridge.test.Probe;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.function.Function;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.core.io.buffer.DefaultDataBufferFactory;
import org.springframework.http.HttpHeaders;
import org.springframework.security.authentication.TestingAuthenticationToken;
import org.springframework.web.reactive.function.client.WebClientResponseException;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.util.context.Context;

/** The migration check on each method of the service. Each difference that it accepts has a reason. */
class MigrationTest {
  private static final List<Item> ITEMS = List.of(new Item("mug", 2), new Item("tea", 1));

  private final OrderStore store = mock(OrderStore.class);
  private final PricingClient pricing = mock(PricingClient.class);
  private final SaleEvents events = new SaleEvents(ofSeconds(15));

  @BeforeEach
  void answerEveryCall() {
    Order order = new Order(7, "alice", 0);
    when(store.findProduct("kettle")).thenReturn(Mono.just(new Product("kettle", "Kettle", 900)));
    when(store.findOrder(7, "alice")).thenReturn(Mono.just(order));
    when(store.open("alice")).thenReturn(Mono.just(order));
    when(store.addLine(any(), any(), anyLong())).thenReturn(Mono.empty());
    when(store.saveTotal(any())).thenReturn(Mono.empty());
    when(store.clearAttachment(any())).thenReturn(Mono.empty());
    when(store.addAttachmentPart(any(), anyLong(), any())).thenReturn(Mono.empty());

    when(pricing.price(any())).thenAnswer(call -> Mono.just(new Price(call.getArgument(0), 250)));
    when(pricing.stock("kettle")).thenReturn(Mono.just(12));
    when(pricing.shippingCents(900)).thenReturn(Mono.just(490L));
    when(pricing.reserve(any(), anyInt())).thenReturn(Mono.empty());
    when(pricing.page(anyInt())).thenAnswer(call -> Mono.just(page(call.getArgument(0))));
    when(pricing.sale("tea"))
        .thenReturn(
            Flux.just(new Price("tea", 90), new Price("tea", 80)).delayElements(ofSeconds(20)));
  }

  @Test
  void offer() {
    compare(
            probe -> chain(probe).offer("kettle"),
            probe -> mono(() -> migrated(probe).offer("kettle")))
        // On an empty answer the chain sends a 200 with no offer in it. The body fails instead.
        .except("pricing", EMPTY)
        .assertSame();
  }

  @Test
  void anOfferWithAMissingPartFailsClearly() {
    when(pricing.stock("kettle")).thenReturn(Mono.empty());
    MigratedOrders orders = new MigratedOrders(store, pricing, new Loyalty(), events);

    assertThrows(NoSuchElementException.class, () -> run(() -> orders.offer("kettle")));
  }

  @Test
  void place() {
    asAlice(
            probe -> chain(probe).place(ITEMS),
            probe -> mono(() -> migrated(probe).place(ITEMS)))
        .alsoFailingWith(MigrationTest::unavailable)
        // An insert that succeeds always returns its key.
        .except("store.open", EMPTY)
        // The chain leaves an item without a price out of the order. The body fails instead.
        .except("pricing.price", EMPTY)
        .assertSame();
  }

  @Test
  void placeWithOneMethodMoved() {
    asAlice(
            probe -> chain(probe).place(ITEMS),
            probe -> build(HalfMigratedOrders::new, probe).place(ITEMS))
        .alsoFailingWith(MigrationTest::unavailable)
        // As in place.
        .except("pricing.price", EMPTY)
        .assertSame();
  }

  @Test
  void find() {
    asAlice(probe -> chain(probe).find(7), probe -> mono(() -> migrated(probe).find(7)))
        .assertSame();
  }

  @Test
  void attach() {
    asAlice(
            probe -> chain(probe).attach(7, upload(probe)),
            probe -> mono(() -> migrated(probe).attach(7, upload(probe))))
        .assertSame();
  }

  @Test
  void priceList() {
    assertSameBehaviour(
        probe -> chain(probe).priceList(), probe -> flux(migrated(probe)::priceList));
  }

  @Test
  void watchSale() {
    assertSameBehaviour(
        probe -> chain(probe).watchSale("tea"),
        probe -> flux(out -> migrated(probe).watchSale("tea", out)));
  }

  private interface Constructor<S> {
    S create(OrderStore store, PricingClient pricing, Loyalty loyalty, SaleEvents events);
  }

  private ReactorOrders chain(Probe probe) {
    return build(ReactorOrders::new, probe);
  }

  private MigratedOrders migrated(Probe probe) {
    return build(MigratedOrders::new, probe);
  }

  private <S> S build(Constructor<S> constructor, Probe probe) {
    return constructor.create(
        probe.watch("store", OrderStore.class, store),
        probe.watch("pricing", PricingClient.class, pricing),
        probe.watch(Loyalty.class, new Loyalty()),
        events);
  }

  private static <T> MigrationCheck asAlice(
      Function<Probe, Mono<T>> chain, Function<Probe, Mono<T>> body) {
    Context alice = withAuthentication(new TestingAuthenticationToken("alice", "key"));
    return compare(
        probe -> chain.apply(probe).contextWrite(alice),
        probe -> body.apply(probe).contextWrite(alice));
  }

  private static Flux<DataBuffer> upload(Probe probe) {
    return probe.source(
        "upload",
        Flux.just("first part", "second part")
            .map(part -> DefaultDataBufferFactory.sharedInstance.wrap(part.getBytes(UTF_8))));
  }

  private static PricePage page(int number) {
    return new PricePage(
        number, List.of(new Price("a" + number, 1), new Price("b" + number, 2)), number == 2);
  }

  private static Exception unavailable() {
    return WebClientResponseException.create(
        503, "Service Unavailable", new HttpHeaders(), new byte[0], null);
  }
}
