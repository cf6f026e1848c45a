package dev.loopbridge.stress;

import static dev.loopbridge.Async.createTask;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopbridge.Async;
import dev.loopbridge.AsyncIterator;
import dev.loopbridge.EventLoop;
import dev.loopbridge.Future;
import dev.loopbridge.contract.Bridge;
import dev.loopbridge.contract.BridgeFixture;
import dev.loopbridge.contract.Form.FutureForm;
import dev.loopbridge.contract.Form.IteratorForm;
import dev.loopbridge.contract.Probe;
import dev.loopbridge.contract.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;

/**
 * Work that must be linear, at sizes at which a quadratic run would outlast the test's timeout, and
 * structures that are deeper than any stack. A bridge's tests extend this once.
 */
public abstract class ScaleSuite extends BridgeFixture {
  private static final int MANY = 150_000;

  protected ScaleSuite(Bridge bridge) {
    super(bridge);
  }

  @Test
  void aTaskThatOutlivesTheBodyCanReadManyFailures() {
    FutureForm form = bridge.all(FutureForm.class).get(0);
    AtomicInteger read = new AtomicInteger();
    inSubscription(() -> createTask(() -> {
      Exception error = new Untraced();
      List<Future<?>> futures = new ArrayList<>();
      List<Source> sources = Stream.generate(Source::manual).limit(MANY).toList();
      sources.forEach(source -> futures.add(form.start(source)));
      futures.forEach(future -> future.addDoneCallback(done -> read.incrementAndGet()));
      futures.forEach(future -> future.addDoneCallback(Future::outcome));
      sources.forEach(source -> source.fail(error));
    }));
    assertEquals(MANY, read.get());
  }

  @Test
  void manyIteratorsCanBeClosedOldestFirst() {
    IteratorForm form = bridge.all(IteratorForm.class).get(0);
    inSubscription(() -> {
      List<AsyncIterator<Integer>> open =
          Stream.generate(() -> form.open(Source.manual(), ledger)).limit(MANY).toList();
      open.forEach(AsyncIterator::close);
      assertTrue(open.stream().noneMatch(AsyncIterator::hasNext));
    });
  }

  @Test
  void aCancelTravelsAlongTheTasksOfManyLoops() throws Exception {
    Chain chain = new Chain(
        Sizes.tasks(5_000, 1_000), rest -> EventLoop.create().createTask(rest).await());
    Probe probe = launch(chain::run);
    Async.run(chain.built::await);

    probe.cancel();

    chain.blockUntilUnwound();
  }

  @Test
  void aWakeUpFromANearlyFullStackLeavesTheLoopRunning() throws Exception {
    List<String> options =
        List.of("-Xss256k", "-XX:MaxJavaStackTraceDepth=32", "-XX:TieredStopAtLevel=1", "-Xbatch");
    assertThat(Fork.run(options, OutsideOverflows.class, bridge.getClass().getName()))
        .contains("survived");
  }

  @Test
  @EnabledForJreRange(minVersion = 21, disabledReason = "Platform threads need no carrier")
  void aBodyIsNotBlamedForItsSubscribersComputing() throws Exception {
    List<String> oneCarrier =
        List.of("-Djdk.virtualThreadScheduler.parallelism=1", "-Dloopbridge.threads=virtual");
    assertThat(Fork.run(oneCarrier, BusySubscriber.class, bridge.getClass().getName()))
        .contains("not blamed");
  }

  private static final class Untraced extends Exception {
    private static final long serialVersionUID = 1;

    Untraced() {
      super("failure", null, false, false);
    }
  }
}
