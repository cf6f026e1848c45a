package dev.loopbridge.migration;

import static dev.loopbridge.Async.await;
import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.run;
import static dev.loopbridge.Async.scope;
import static dev.loopbridge.Async.taskGroup;
import static dev.loopbridge.Async.uncancellable;
import static dev.loopbridge.Async.waitFor;
import static dev.loopbridge.Async.withDeadline;
import static dev.loopbridge.Async.withTimeout;
import static dev.loopbridge.Async.withTimeoutOrEmpty;
import static dev.loopbridge.Async.zip;
import static java.time.Duration.ofMillis;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.loopbridge.Coroutine;
import dev.loopbridge.Task;
import dev.loopbridge.behaviour.LibraryLog;
import dev.loopbridge.contract.Bridge;
import dev.loopbridge.contract.BridgeFixture;
import dev.loopbridge.contract.Form.AwaitForm;
import dev.loopbridge.contract.Form.FutureForm;
import dev.loopbridge.contract.Source;
import dev.loopbridge.contract.Steps;
import java.util.concurrent.TimeoutException;
import java.util.logging.Level;
import org.junit.jupiter.api.Test;
import org.reactivestreams.Publisher;

/** A source that computes inside {@code request} is stopped only for a cancel that is certain. */
abstract class StuckSourceContract extends BridgeFixture {
  private final Idioms idioms;

  StuckSourceContract(Bridge bridge, Idioms idioms) {
    super(bridge);
    this.idioms = idioms;
  }

  @Test
  void aTimeoutAroundBodiesOnTheSameThreadStopsTheSource() {
    Object builder = idioms.builder(() -> awaitOne(idioms.endlessCount(() -> {})));

    assertThrows(
        TimeoutException.class,
        () -> run(() -> withTimeout(ofMillis(1), () -> scope(() -> idioms.await(builder)))));
  }

  @Test
  void waitForStopsTheSourceOfItsCoroutine() {
    Coroutine<Integer> stuck = () -> awaitOne(idioms.endlessCount(() -> {}));

    assertThrows(TimeoutException.class, () -> run(() -> waitFor(stuck, ofMillis(1))));
  }

  @Test
  void aTimeoutAroundToFutureComesWhenTheSourceReturns() {
    Source slow = slowSource();
    FutureForm toFuture = bridge.all(FutureForm.class).get(0);

    assertThrows(
        TimeoutException.class,
        () -> run(() -> withTimeout(
            ofMillis(50), () -> zip(toFuture.start(slow), Steps::hang, (one, other) -> RESULT))));

    assertEquals(1, slow.sent());
  }

  @Test
  void aDeadlineThatASiblingLiftsStopsNothing() throws Exception {
    Source slow = slowSource();

    Integer result = run(() -> withDeadline(ofMillis(1), deadline -> {
      createTask(() -> deadline.reschedule(null));
      return awaitOne(slow);
    }));

    assertEquals(1, result);
  }

  @Test
  void aTimeoutAroundAnUncancellableGroupStopsNoSourceOfItsChildren() throws Exception {
    Source slow = slowSource();

    run(() -> withTimeoutOrEmpty(
        ofMillis(50),
        () -> taskGroup(group -> {
          Task<Integer> child = group.createTask(() -> awaitOne(slow));
          trace.add("got " + uncancellable(() -> await(child)));
          return RESULT;
        })));

    trace.assertIs("got 1");
  }

  @Test
  void aTimeoutAroundUncancellableStopsNothing() throws Exception {
    Source slow = slowSource();

    Integer result = run(() -> withTimeout(ofMillis(1), () -> uncancellable(() -> awaitOne(slow))));

    assertEquals(1, result);
  }

  @Test
  void theTimeoutOfAnotherTaskComesWhenTheSourceReturns() {
    Source slow = slowSource();

    assertThrows(
        TimeoutException.class,
        () -> run(() ->
            withTimeout(ofMillis(50), () -> zip(() -> awaitOne(slow), Steps::hang, Integer::sum))));

    assertEquals(1, slow.sent());
  }

  /** Keeps its task until the watchdog has had a good look at it. */
  private Source slowSource() {
    LibraryLog warnings = closeAfterTest(LibraryLog.at(Level.WARNING));
    return Source.of(1).inRequest(() -> warnings.blockUntilMessageWith("has held its event loop"));
  }

  private Integer awaitOne(Publisher<Integer> source) throws Exception {
    return bridge.all(AwaitForm.class).get(0).await(source).get(0);
  }
}
