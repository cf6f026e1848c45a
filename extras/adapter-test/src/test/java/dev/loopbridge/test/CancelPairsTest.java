package dev.loopbridge.test;

import static dev.loopbridge.Async.await;
import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.race;
import static dev.loopbridge.Async.shield;
import static dev.loopbridge.Async.uncancellable;
import static dev.loopbridge.reactor.ReactorBridge.await;
import static dev.loopbridge.reactor.ReactorBridge.awaitSingle;
import static dev.loopbridge.reactor.ReactorBridge.mono;
import static dev.loopbridge.reactor.ReactorBridge.toFuture;
import static dev.loopbridge.reactor.ReactorBridge.using;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import reactor.core.publisher.Mono;

/** What a cancel reaches, and what is cleaned up after it. */
class CancelPairsTest extends Pairs {
  private final OnShop<Integer> locked = shop -> Mono.usingWhen(
      shop.lock("mug").single(),
      lock -> shop.reserve("mug"),
      lock -> shop.unlock(lock).onErrorComplete());

  @Test
  void usingIsRightForUsingWhen() {
    right(onShop(
        locked,
        shop -> mono(() -> using(
            shop.lock("mug"),
            lock -> await(shop.reserve("mug")),
            lock -> shop.unlock(lock).onErrorComplete()))));
  }

  @Test
  void usingDiffersFromUsingWhenForNoResourceAndAFailedRelease() {
    String report = wrong(
        onShop(
            shop -> Mono.usingWhen(shop.lock("mug"), lock -> shop.reserve("mug"), shop::unlock),
            shop -> mono(
                () -> using(shop.lock("mug"), lock -> await(shop.reserve("mug")), shop::unlock))),
        "When shop.lock(\"mug\") is empty, the chain completes empty, but the body fails with NoSuchElementException.");
    assertThat(report.lines().filter(line -> line.contains(".except")))
        .map(line -> line.substring(line.indexOf(".except")))
        .containsExactly(".except(\"shop.lock\", EMPTY)", ".except(\"shop.unlock\", ERROR)");
  }

  @Test
  void anUncancellableFinallyIsRight() {
    right(onShop(
        locked,
        shop -> mono(() -> {
          String lock = awaitSingle(shop.lock("mug"));
          try {
            return await(shop.reserve("mug"));
          } finally {
            uncancellable(() -> await(shop.unlock(lock).onErrorComplete()));
          }
        })));
  }

  @Test
  void aFinallyThatACancelCutsShortIsWrong() {
    wrong(
        onShop(
            locked,
            shop -> mono(() -> {
              String lock = awaitSingle(shop.lock("mug"));
              try {
                return await(shop.reserve("mug"));
              } finally {
                await(shop.unlock(lock).onErrorComplete());
              }
            })),
        "When the subscriber cancels during shop.unlock(\"lock of mug\"), the body cancels shop.unlock(\"lock of mug\"), but the chain does not.");
  }

  @Test
  void aCatchInPlaceOfFinallyMissesTheCancel() {
    wrong(
        onShop(
            shop -> shop.reserve("mug").doFinally(signal -> shop.audit("done")),
            shop -> mono(() -> {
              try {
                Integer left = await(shop.reserve("mug"));
                shop.audit("done");
                return left;
              } catch (Exception e) {
                shop.audit("done");
                throw e;
              }
            })),
        "When the subscriber cancels during shop.reserve(\"mug\"), the chain calls shop.audit(\"done\"), but the body does not.");
  }

  @Test
  void finallyIsRightForDoFinally() {
    right(onShop(
        shop -> shop.reserve("mug").doFinally(signal -> shop.audit("done")),
        shop -> mono(() -> {
          try {
            return await(shop.reserve("mug"));
          } finally {
            shop.audit("done");
          }
        })));
  }

  @Test
  void aCallThatIsNoLongerCancelledIsWrong() {
    wrong(
        onShop(
            shop -> shop.reserve("mug"),
            shop -> mono(() -> await(shield(() -> await(shop.reserve("mug")))))),
        "When the subscriber cancels during shop.reserve(\"mug\"), the chain cancels shop.reserve(\"mug\"), but the body does not.");
  }

  @Test
  void raceIsRightForFirstWithSignal() {
    right(onShop(
        shop -> Mono.firstWithSignal(shop.price("mug"), shop.listPrice("mug")),
        shop -> mono(() -> race(toFuture(shop.price("mug")), toFuture(shop.listPrice("mug"))))));
  }

  @Test
  void aCallThatIsCancelledInTheStepThatMadeItDoesNotCount() {
    right(onShop(
        shop -> Mono.firstWithSignal(Mono.just(1L), shop.listPrice("mug")).then(shop.price("mug")),
        shop -> mono(() -> {
          race(toFuture(Mono.just(1L)), toFuture(shop.listPrice("mug")));
          return await(shop.price("mug"));
        })));
  }

  @Test
  void aTaskInPlaceOfFireAndForgetDelaysTheResult() {
    wrong(
        onShop(
            shop -> shop.price("mug")
                .doOnSuccess(cents -> shop.save("seen").onErrorComplete().subscribe()),
            shop -> mono(() -> {
              Long cents = await(shop.price("mug"));
              createTask(() -> await(shop.save("seen").onErrorComplete()));
              return cents;
            })),
        "With no fault, the chain emits 300 and completes, but the body does so only later.");
  }

  @Test
  void shieldIsRightForFireAndForget() {
    right(onShop(
        shop -> shop.price("mug")
            .doOnSuccess(cents -> shop.save("seen").onErrorComplete().subscribe()),
        shop -> mono(() -> {
          Long cents = await(shop.price("mug"));
          shield(() -> await(shop.save("seen").onErrorComplete()));
          return cents;
        })));
  }
}
