package dev.loopbridge.samples;

import static dev.loopbridge.Async.*;
import static dev.loopbridge.reactor.ReactorBridge.*;
import static dev.loopbridge.rxjava.RxBridge.*;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import dev.loopbridge.*;
import io.reactivex.rxjava3.core.*;
import io.reactivex.rxjava3.schedulers.Schedulers;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.*;
import reactor.util.context.Context;

/** The wildcard imports are under test here: no call below may be ambiguous. */
class BothBridgesTest {
  @Test
  void awaitTakesEveryType() throws Exception {
    run(() -> {
      assertEquals(1, await(Mono.just(1)));
      assertEquals(2, await(Single.just(2)));
      assertNull(await(Maybe.empty()));
      await(Completable.complete());
      assertEquals(3, await(createTask(() -> 3)));
      assertEquals(4, await(CompletableFuture.completedFuture(4)));
      assertEquals(5, await(() -> 5));
    });
  }

  @Test
  void theFormsForSeveralItemsTakeEveryType() throws Exception {
    Flux<Integer> flux = Flux.just(1);
    Flowable<Integer> flowable = Flowable.just(2);
    Observable<Integer> observable = Observable.just(3);
    List<Integer> all = List.of(1, 2, 3);
    run(() -> {
      assertEquals(all, List.of(awaitFirst(flux), awaitFirst(flowable), awaitFirst(observable)));
      assertEquals(all, List.of(awaitLast(flux), awaitLast(flowable), awaitLast(observable)));
      assertEquals(all, List.of(awaitSingle(flux), awaitSingle(flowable), awaitSingle(observable)));
      assertEquals(
          List.of(List.of(1), List.of(2), List.of(3)),
          List.of(awaitList(flux), awaitList(flowable), awaitList(observable)));
      assertEquals(
          all,
          List.of(
              iterate(flux).next(),
              iterate(flowable).next(),
              iterate(observable).next()));
      assertEquals(
          List.of(1, 2), List.of(iterate(flux, 4).next(), iterate(flowable, 4).next()));

      List<Integer> seen = new ArrayList<>();
      forEach(flux, seen::add);
      forEach(flowable, seen::add);
      forEach(observable, seen::add);
      assertEquals(all, seen);
    });
  }

  @Test
  void aBodyOfOneLibraryAwaitsTheOther() {
    Mono<String> name = Mono.just("tea");
    Single<Integer> price = Single.just(300);
    // sample: both-bridges
    Mono<String> label = mono(() -> zip(toFuture(name), toFuture(price), (n, p) -> n + ": " + p));
    Single<String> shouted = single(() -> awaitSingle(label) + "!");
    // end sample

    assertEquals("tea: 300!", shouted.blockingGet());
  }

  @Test
  void anRxBodyInheritsTheContextOfTheAwaitThatSubscribesToIt() {
    Single<String> user = single(() -> await(Mono.deferContextual(c -> Mono.just(c.get("user")))));
    Mono<List<String>> everyWay = mono(() -> List.of(
        await(user),
        await(toFuture(user.toMaybe())),
        awaitLast(user.toObservable()),
        iterate(user.toFlowable()).next(),
        await(Mono.from(user.toFlowable()))));

    assertEquals(
        List.of("ada", "ada", "ada", "ada", "ada"),
        everyWay.contextWrite(Context.of("user", "ada")).block());
  }

  @Test
  void anRxBodyThatIsSubscribedToOnAnotherThreadDoesNot() {
    Single<Boolean> hasUser = single(() -> context().hasKey("user")).subscribeOn(Schedulers.io());

    assertEquals(
        false,
        mono(() -> await(hasUser)).contextWrite(Context.of("user", "ada")).block());
  }
}
