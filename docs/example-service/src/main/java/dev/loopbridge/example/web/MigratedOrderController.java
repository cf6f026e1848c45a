package dev.loopbridge.example.web;

import static org.springframework.http.MediaType.TEXT_EVENT_STREAM_VALUE;

import dev.loopbridge.Output;
import dev.loopbridge.example.orders.Item;
import dev.loopbridge.example.orders.MigratedOrders;
import dev.loopbridge.example.orders.Offer;
import dev.loopbridge.example.orders.Order;
import dev.loopbridge.example.orders.Withdrawals;
import dev.loopbridge.example.pricing.Price;
import dev.loopbridge.spring.Suspending;
import java.util.List;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.http.HttpStatus;
import org.springframework.http.codec.ServerSentEvent;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Flux;

/** Serves the migrated form. Each handler runs in a coroutine, so it can call methods that await. */
@RestController
@RequestMapping("/migrated")
@Suspending
class MigratedOrderController {
  private final MigratedOrders orders;
  private final Withdrawals withdrawals;

  MigratedOrderController(MigratedOrders orders, Withdrawals withdrawals) {
    this.orders = orders;
    this.withdrawals = withdrawals;
  }

  @PostMapping("/orders")
  @ResponseStatus(HttpStatus.CREATED)
  Order place(@RequestBody List<Item> items) throws Exception {
    return orders.place(items);
  }

  @GetMapping("/orders/{id}")
  Order find(@PathVariable long id) throws Exception {
    return orders.find(id);
  }

  @PostMapping("/orders/{id}/withdrawal")
  @ResponseStatus(HttpStatus.NO_CONTENT)
  void withdraw(@PathVariable long id) throws Exception {
    withdrawals.withdraw(id);
  }

  @PostMapping("/orders/{id}/attachment")
  long attach(@PathVariable long id, @RequestBody Flux<DataBuffer> content) throws Exception {
    return orders.attach(id, content);
  }

  // sample: suspending-handlers
  @GetMapping("/offers/{sku}")
  Offer offer(@PathVariable String sku) throws Exception {
    return orders.offer(sku);
  }

  @GetMapping("/prices")
  void priceList(Output<Price> out) throws Exception {
    orders.priceList(out);
  }
  // end sample

  @GetMapping(path = "/sales/{sku}", produces = TEXT_EVENT_STREAM_VALUE)
  void watchSale(@PathVariable String sku, Output<ServerSentEvent<Price>> out) throws Exception {
    orders.watchSale(sku, out);
  }
}
