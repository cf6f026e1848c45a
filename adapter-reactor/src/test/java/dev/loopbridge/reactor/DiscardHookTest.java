package dev.loopbridge.reactor;

import static dev.loopbridge.contract.Trait.NO_VALUE;
import static dev.loopbridge.reactor.ReactorBridge.awaitLast;
import static dev.loopbridge.reactor.ReactorBridge.forEach;
import static dev.loopbridge.reactor.ReactorBridge.iterate;
import static dev.loopbridge.reactor.ReactorBridge.within;

import dev.loopbridge.contract.BridgeFixture;
import dev.loopbridge.contract.Form.AwaitForm;
import dev.loopbridge.contract.Journal;
import dev.loopbridge.contract.OnEach;
import dev.loopbridge.contract.Source;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;

/** Which hook hears of a discarded item. The ledger is the subscriber's hook. */
class DiscardHookTest extends BridgeFixture {
  DiscardHookTest() {
    super(new ReactorForms());
  }

  @Test
  void aGivenOnDiscardTakesThePlaceOfTheSubscribersHook() {
    Journal<Integer> given = new Journal<>();

    inSubscription(() -> iterate(Source.of(2), given::add).close());

    given.assertIs(1, 2);
    ledger.discarded.assertIs();
  }

  @Test
  void aGivenOnDiscardAlsoServesTheOperatorsUpstream() {
    Journal<Integer> given = new Journal<>();
    Flux<Integer> even = Flux.range(1, 4).filter(i -> i % 2 == 0);

    inSubscription(() -> {
      forEach(even, given::add, ledger::deliver);
      iterate(even, given::add).forEachRemaining(ledger::deliver);
    });

    given.assertIs(1, 3, 1, 3);
    ledger.delivered.assertIs(2, 4, 2, 4);
    ledger.discarded.assertIs();
  }

  @Test
  void anUpstreamItemOfAnotherTypeGoesToTheSubscribersHookInstead() {
    Journal<String> given = new Journal<>();
    Consumer<String> onDiscard = given::add;
    Flux<String> names =
        Flux.range(1, 4).filter(i -> i > 1).map(i -> "#" + i).filter(name -> !name.equals("#2"));

    inSubscription(() -> forEach(names, onDiscard, trace::add));

    trace.assertIs("#3", "#4");
    given.assertIs("#2");
    ledger.discarded.assertIs(1);
  }

  @Test
  void aFailingOnDiscardStillHearsOfTheOtherItems() {
    RuntimeException broken = new IllegalStateException("release failed");
    Consumer<Integer> failsOnce = item -> {
      ledger.discard(item);
      if (item == 1) {
        throw broken;
      }
    };

    inSubscription(() -> iterate(Source.of(3), failsOnce).close());

    ledger.discarded.assertIs(1, 2, 3);
    assertReportedOnce(broken);
  }

  @OnEach(without = NO_VALUE)
  void theSubscribersHookServesTheOperatorsOfAnAwaitedSource(AwaitForm form) {
    inSubscription(() -> form.await(Flux.range(1, 3).filter(i -> i == 3), ledger));

    ledger.delivered.assertIs(3);
    ledger.discarded.assertIs(1, 2);
  }

  @Test
  void theBridgeSeesAHookSetInWithinButNoneSetOnTheSource() {
    Flux<Integer> source = Flux.range(1, 3).doOnDiscard(Integer.class, i -> trace.add("source"));

    inSubscription(() -> within(
        m -> m.doOnDiscard(Integer.class, i -> trace.add("within " + i)), () -> awaitLast(source)));

    trace.assertIs("within 1", "within 2");
  }
}
