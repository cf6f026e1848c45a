package dev.loopbridge.reactor;

import static dev.loopbridge.Async.gather;
import static dev.loopbridge.reactor.ReactorBridge.mono;
import static dev.loopbridge.reactor.ReactorBridge.toFuture;
import static dev.loopbridge.reactor.ReactorBridge.within;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.loopbridge.Future;
import dev.loopbridge.stress.ScaleSuite;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Mono;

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
}
