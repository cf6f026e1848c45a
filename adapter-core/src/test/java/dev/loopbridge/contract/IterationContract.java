package dev.loopbridge.contract;

import static dev.loopbridge.Async.await;
import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.withTimeout;
import static dev.loopbridge.contract.Steps.assertThrowsSame;
import static dev.loopbridge.contract.Steps.eventually;
import static dev.loopbridge.contract.Steps.hang;
import static dev.loopbridge.contract.Steps.onAnotherThread;
import static dev.loopbridge.contract.Steps.raise;
import static dev.loopbridge.contract.Steps.turns;
import static dev.loopbridge.contract.Trait.BACKPRESSURE;
import static dev.loopbridge.contract.Trait.EACH;
import static java.time.Duration.ofHours;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopbridge.AsyncIterator;
import dev.loopbridge.CancelledError;
import dev.loopbridge.Task;
import dev.loopbridge.contract.Form.AwaitForm;
import dev.loopbridge.contract.Form.ForEachForm;
import dev.loopbridge.contract.Form.IteratorForm;
import java.util.NoSuchElementException;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import org.reactivestreams.Subscriber;

/** How {@code iterate} and {@code forEach} request, buffer and close. */
abstract class IterationContract extends BridgeFixture {
  IterationContract(Bridge bridge) {
    super(bridge);
  }

  @OnEach(with = BACKPRESSURE)
  void requestsItsPrefetchInOnSubscribe(IteratorForm form) {
    AtomicReference<Subscriber<? super Integer>> subscriber = new AtomicReference<>();
    Source source = Source.manual();
    inSubscription(() -> {
      form.open(subscriber::set, ledger);
      onAnotherThread(() -> source.subscribe(subscriber.get()));
      assertEquals(form.prefetch(), source.requested());
    });
  }

  @OnEach
  void keepsWhatAHotSourceSendsBeforeTheFirstRead(IteratorForm form) {
    Source source = Source.manual();
    inSubscription(() -> {
      AsyncIterator<Integer> items = form.open(source, ledger);
      source.emit();
      assertEquals(1, items.next());
    });
  }

  @OnEach(with = BACKPRESSURE)
  void staysAtMostItsPrefetchAhead(IteratorForm form, Timing timing) {
    Source source = Source.endless();
    inSubscription(() -> {
      AsyncIterator<Integer> items = form.open(timing.apply(source), ledger);
      for (int read = 1; read <= 3 * form.prefetch() + 1; read++) {
        assertEquals(read, items.next());
        assertTrue(source.requested() <= read + form.prefetch(), "after item " + read);
      }
    });
  }

  @OnEach(with = EACH)
  void handsOverEachItemAsItComes(AwaitForm form) {
    Source source = Source.manual();
    Probe probe = launch(() -> {
      traceOnceSuspended("waiting");
      form.await(source, ledger);
    });
    trace.blockUntil("waiting");

    for (int item = 1; item <= 3; item++) {
      eventually(() -> source.requested() > source.sent(), () -> "No further demand");
      source.emit();
      ledger.delivered.blockUntil(item);
    }
    source.complete();

    probe.completion();
  }

  @OnEach(with = EACH)
  void yieldsBufferedItemsBeforeTheFailure(AwaitForm form, Timing timing) {
    Source source = Source.failingAfter(3, failure);

    inSubscription(() -> assertThrowsSame(failure, () -> form.await(timing.apply(source), ledger)));

    ledger.delivered.assertIs(1, 2, 3);
  }

  @OnEach
  void followsTheIteratorProtocol(IteratorForm form, Timing timing) {
    inSubscription(() -> {
      AsyncIterator<Integer> items = form.open(timing.apply(Source.of(2)), ledger);
      assertTrue(items.hasNext());
      assertTrue(items.hasNext());
      assertEquals(1, items.next());
      assertEquals(2, items.next());
      assertFalse(items.hasNext());
      assertFalse(items.hasNext());
      assertThrows(NoSuchElementException.class, items::next);
    });
  }

  @OnEach
  void aCancelledHasNextLeavesTheIteratorOpen(IteratorForm form) {
    Source source = Source.manual();
    inSubscription(() -> {
      AsyncIterator<Integer> items = form.open(source, ledger);
      assertThrows(TimeoutException.class, () -> withTimeout(ofHours(1), items::hasNext));
      assertEquals(0, source.cancels());

      source.emit();
      assertEquals(1, items.next());
    });
  }

  @OnEach
  void anItemThatArrivesInTheTurnOfACancelGoesToTheNextReader(IteratorForm form) {
    Source source = Source.manual();
    inSubscription(() -> {
      AsyncIterator<Integer> items = form.open(source, ledger);
      Task<Integer> reader = createTask(items::next);
      turns();
      source.emit();
      reader.cancel();
      assertThrows(CancelledError.class, reader::await);

      assertEquals(1, items.next());
    });
  }

  @OnEach
  void closeCancelsTheSourceOnceAndALateErrorIsNotReported(IteratorForm form) {
    Source upload = Source.manual();
    inSubscription(() -> {
      AsyncIterator<Integer> items = form.open(upload, ledger);
      items.close();
      assertEquals(1, upload.cancels());
      items.close();
      upload.fail(failure);
    });

    assertEquals(1, upload.cancels());
    reported.assertIs();
  }

  @OnEach(with = BACKPRESSURE)
  void aFailureThatArrivedBeforeAnEarlyCloseIsReportedOnce(IteratorForm form) {
    inSubscription(() -> form.open(Source.failingAfter(1, failure), ledger).close());

    assertReportedOnce(failure);
  }

  @OnEach(with = BACKPRESSURE)
  void anUploadThatFailsJustBeforeItsSubscriberLeavesRaisesNoAlarm(IteratorForm form) {
    Source upload = Source.openAfter(1);
    Probe probe = launch(() -> {
      form.open(upload, ledger);
      traceOnceSuspended("busy");
      hang();
    });
    trace.blockUntil("busy");

    upload.fail(failure);
    probe.cancel();

    debugged.assertBecomes(failure);
  }

  @OnEach
  void anIteratorIsClosedWhenTheTaskThatOpenedItEnds(IteratorForm form) {
    Source source = Source.openAfter(1);
    inSubscription(() -> {
      AsyncIterator<Integer> leaked = await(createTask(() -> form.open(source, ledger)));

      assertEquals(1, source.cancels());
      assertThrows(IllegalStateException.class, leaked::hasNext);
    });
  }

  @OnEach
  void aReaderDoesNotHangWhenTheTaskThatOpenedTheIteratorEnds(IteratorForm form) {
    Probe probe = launch(() -> {
      AsyncIterator<Integer> items = form.open(Source.manual(), ledger);
      createTask(items::hasNext);
      turns();
    });

    assertInstanceOf(IllegalStateException.class, probe.failure());
  }

  @OnEach
  void aSubscribersCancelIsNeverMistakenForTheEndOfTheItems(IteratorForm form) {
    Gate busyBody = new Gate();
    Probe probe = launch(() -> {
      AsyncIterator<Integer> items = form.open(Source.manual(), ledger);
      busyBody.block();
      assertThrows(CancelledError.class, items::hasNext);
      trace.add("saw the cancel");
    });
    busyBody.blockUntilReached();

    probe.cancel();
    busyBody.open();

    assertFinalTrace("saw the cancel");
  }

  @OnEach
  void theActionOfForEachMaySuspend(ForEachForm form, Timing timing) {
    inSubscription(() -> form.run(timing.apply(Source.of(2)), ledger, item -> {
      trace.add("start " + item);
      traceLater("end " + item);
    }));

    trace.assertIs("start 1", "end 1", "start 2", "end 2");
  }

  @OnEach
  void forEachClosesItselfWhenTheActionThrows(ForEachForm form) {
    Source source = Source.openAfter(3);
    inSubscription(() -> {
      assertThrowsSame(failure, () -> form.run(source, ledger, item -> raise(failure)));
      assertEquals(1, source.cancels());
    });
  }
}
