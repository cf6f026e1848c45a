package dev.loopbridge.contract;

import java.util.List;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Where each item ended up: with the user's code, or with a discard hook. */
public final class Ledger {
  public final Journal<Integer> delivered = new Journal<>();
  public final Journal<Integer> discarded = new Journal<>();

  /** Notes what an await returned. Null stands for an empty source. */
  public void deliver(Integer item) {
    if (item != null) {
      delivered.add(item);
    }
  }

  public void discard(Integer item) {
    discarded.add(item);
  }

  /** Asserts that each of the items 1 to {@code sent} is delivered or discarded exactly once. */
  public void assertAccountsFor(IntSupplier sent) {
    Steps.eventually(
        () -> all().equals(IntStream.rangeClosed(1, sent.getAsInt()).boxed().toList()),
        () -> "Sent %d items, delivered %s, discarded %s"
            .formatted(sent.getAsInt(), delivered.entries(), discarded.entries()));
  }

  private List<Integer> all() {
    return Stream.concat(delivered.entries().stream(), discarded.entries().stream())
        .sorted()
        .toList();
  }
}
