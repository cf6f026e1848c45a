package dev.loopbridge.reactor;

import static dev.loopbridge.Async.gather;
import static dev.loopbridge.reactor.ReactorBridge.mono;
import static dev.loopbridge.reactor.ReactorBridge.toFuture;
import static dev.loopbridge.reactor.ReactorBridge.within;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.loopbridge.Future;
import dev.loopbridge.behaviour.LibraryLog;
import dev.loopbridge.internal.scheduler.ThreadKind;
import dev.loopbridge.stress.ScaleSuite;
import java.util.ArrayList;
import java.util.List;
import java.util.logging.Level;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

class ReactorScaleCheck extends ScaleSuite {
  private static final int MANY = 100_000;

  ReactorScaleCheck() {
    super(new ReactorForms());
  }

  @Test
  void manyCallsOfWithinCanRunBesideManyUnreadFutures() {
    Integer read = mono(() -> {
          List<Future<Integer>> unread = new ArrayList<>();
          for (int i = 0; i < MANY; i++) {
            unread.add(toFuture(Mono.just(i)));
            assertEquals(RESULT, within(body -> body, () -> RESULT));
          }
          return gather(unread).await().size();
        })
        .doOnDiscard(Integer.class, lost -> trace.add("discarded " + lost))
        .block();

    assertEquals(MANY, read);
    trace.assertIs();
  }

  @Test
  void manySubscribersThatWaitInStepAtOnceAreNotWarnedOf() {
    assumeTrue(ThreadKind.chosen() == ThreadKind.VIRTUAL, "It has a thread for each");
    LibraryLog warnings = closeAfterTest(LibraryLog.at(Level.WARNING));

    Long count = Flux.range(0, MANY)
        .flatMap(i -> mono(() -> i).then(mono(() -> i)).subscribeOn(Schedulers.parallel()), MANY)
        .count()
        .block();

    assertEquals(MANY, count);
    assertEquals(List.of(), warnings.messagesWith(""));
  }
}
