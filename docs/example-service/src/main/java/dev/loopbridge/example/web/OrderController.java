package dev.loopbridge.example.web;

import static java.util.Objects.requireNonNull;
import static org.springframework.http.MediaType.TEXT_EVENT_STREAM_VALUE;

import dev.loopbridge.example.orders.Item;
import dev.loopbridge.example.orders.Offer;
import dev.loopbridge.example.orders.Order;
import dev.loopbridge.example.orders.OrderService;
import dev.loopbridge.example.pricing.Price;
import java.util.List;
import java.util.Map;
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
import reactor.core.publisher.Mono;

/** Serves each reactive form of {@link OrderService} under its bean name. */
@RestController
@RequestMapping("/{form:reactor|half-migrated}")
class OrderController {
  private final Map<String, OrderService> forms;

  OrderController(Map<String, OrderService> forms) {
    this.forms = forms;
  }

  @PostMapping("/orders")
  @ResponseStatus(HttpStatus.CREATED)
  Mono<Order> place(@PathVariable String form, @RequestBody List<Item> items) {
    return service(form).place(items);
  }

  @GetMapping("/orders/{id}")
  Mono<Order> find(@PathVariable String form, @PathVariable long id) {
    return service(form).find(id);
  }

  @PostMapping("/orders/{id}/attachment")
  Mono<Long> attach(
      @PathVariable String form, @PathVariable long id, @RequestBody Flux<DataBuffer> content) {
    return service(form).attach(id, content);
  }

  @GetMapping("/offers/{sku}")
  Mono<Offer> offer(@PathVariable String form, @PathVariable String sku) {
    return service(form).offer(sku);
  }

  @GetMapping("/prices")
  Flux<Price> priceList(@PathVariable String form) {
    return service(form).priceList();
  }

  @GetMapping(path = "/sales/{sku}", produces = TEXT_EVENT_STREAM_VALUE)
  Flux<ServerSentEvent<Price>> watchSale(@PathVariable String form, @PathVariable String sku) {
    return service(form).watchSale(sku);
  }

  private OrderService service(String form) {
    return requireNonNull(forms.get(form));
  }
}
