package dev.loopbridge.programs;

import dev.loopbridge.CancelledError;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeoutException;

/** All that one run has made, where each went, and which rules were broken. For any thread. */
final class Books {
  /** A failure with an entry in the books. */
  static final class Failure extends Exception {
    private static final long serialVersionUID = 1L;
    private final int number;

    private Failure(int number) {
      super("failure " + number, null, true, false);
      this.number = number;
    }
  }

  private record Entry(String what, boolean mayVanish, List<String> fates) {}

  private final List<Entry> entries = new ArrayList<>();
  private final Set<Entry> readLate = Collections.newSetFromMap(new IdentityHashMap<>());
  private final List<String> breaches = new ArrayList<>();

  /** Returns the number of a new item or resource, which must be closed exactly once. */
  Integer open(String what) {
    return open(what, false);
  }

  synchronized Integer open(String what, boolean mayVanish) {
    entries.add(new Entry(what, mayVanish, new ArrayList<>(1)));
    return entries.size() - 1;
  }

  /** Notes where an item went. Anything that is not a number is no item. */
  synchronized void close(Object item, String fate) {
    if (item instanceof Integer number) {
      entries.get(number).fates().add(fate);
    }
  }

  Failure failure(Node origin) {
    return new Failure(open("the failure of " + origin.label()));
  }

  /** Notes where the failures in {@code thrown} went: itself, its cause and those it suppressed. */
  void closeFailures(Throwable thrown, String fate) {
    if (thrown instanceof Failure failure) {
      close(failure.number, fate);
    } else if (thrown.getCause() != null && !(thrown instanceof CancellationException)) {
      closeFailures(thrown.getCause(), fate);
    } else if (!isExpected(thrown)) {
      breach("a stray error was %s: %s at %s"
          .formatted(fate, thrown, List.of(thrown.getStackTrace())));
    }
    for (Throwable suppressed : thrown.getSuppressed()) {
      closeFailures(suppressed, fate + " as suppressed");
    }
  }

  /** Lets the failures in {@code thrown} be caught or suppressed, besides their one delivery. */
  synchronized void noteLateRead(Throwable thrown) {
    if (thrown instanceof Failure failure) {
      readLate.add(entries.get(failure.number));
    } else if (thrown.getCause() != null) {
      noteLateRead(thrown.getCause());
    }
    Arrays.stream(thrown.getSuppressed()).forEach(this::noteLateRead);
  }

  private boolean isLateRead(Entry entry) {
    return readLate.contains(entry)
        && entry.fates().size() == 2
        && !entry.fates().stream()
            .allMatch(fate -> fate.matches("signalled|reported|logged at \\w+"));
  }

  private static boolean isExpected(Throwable thrown) {
    return thrown instanceof CancelledError
        || thrown instanceof TimeoutException
        || "awaited here".equals(thrown.getMessage());
  }

  synchronized void breach(String what) {
    breaches.add(what);
  }

  /** Returns all that is wrong, once the run is over. */
  synchronized List<String> audit() {
    List<String> wrong = new ArrayList<>(breaches);
    for (Entry entry : entries) {
      if (entry.fates().size() > 1 && !isLateRead(entry)) {
        wrong.add("twice: " + entry.what() + " was " + entry.fates());
      } else if (entry.fates().isEmpty() && !entry.mayVanish()) {
        wrong.add("lost: " + entry.what());
      }
    }
    return wrong;
  }
}
