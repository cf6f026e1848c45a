package shop;

import static dev.loopbridge.reactor.ReactorBridge.*;
import static shop.Hello.priceOf;

import dev.loopbridge.Coroutine;
import java.util.List;
import reactor.core.publisher.Mono;

public class Reactive {
  public static void main(String[] args) {
    Mono<Integer> discount = Mono.just(1);
    Mono<Integer> salePrice = mono(() -> priceOf("pan") - await(discount));
    System.out.println("sale price: " + salePrice.block());

    List<Coroutine<Integer>> lookups = List.of(() -> priceOf("dishwasher"), () -> priceOf("pan"));
    toFlux(lookups).doOnNext(price -> System.out.println("ready: " + price)).blockLast();
  }
}
