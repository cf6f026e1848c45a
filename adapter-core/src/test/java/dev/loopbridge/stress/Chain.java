package dev.loopbridge.stress;

import static dev.loopbridge.contract.Steps.hang;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopbridge.CancelledError;
import dev.loopbridge.Coroutine;
import dev.loopbridge.contract.Journal;
import dev.loopbridge.sync.AsyncEvent;
import java.util.stream.IntStream;

/** Coroutines that each await the next. The last one waits for a cancel. */
final class Chain {
  /** Runs the rest of the chain in another task, and awaits it. */
  interface Link {
    Integer await(Coroutine<Integer> rest) throws Exception;
  }

  final AsyncEvent built = new AsyncEvent();

  private final int length;
  private final Link link;
  private final Journal<Integer> unwound = new Journal<>();

  Chain(int length, Link link) {
    this.length = length;
    this.link = link;
  }

  Integer run() throws Exception {
    return runFrom(length);
  }

  private Integer runFrom(int toTheEnd) throws Exception {
    try {
      if (toTheEnd > 0) {
        return link.await(() -> runFrom(toTheEnd - 1));
      }
      built.set();
      return hang();
    } catch (CancelledError cancel) {
      unwound.add(toTheEnd);
      throw cancel;
    }
  }

  void assertUnwoundFromTheFarEnd() {
    assertTrue(
        IntStream.rangeClosed(0, length).boxed().toList().equals(unwound.entries()),
        () -> unwound.entries().size() + " coroutines saw the cancel, or in another order");
  }

  void blockUntilUnwound() {
    unwound.blockUntil("each coroutine's cancel", all -> all.size() == length + 1);
  }
}
