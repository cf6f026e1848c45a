package dev.loopbridge.stress;

import dev.loopbridge.contract.Bridge;
import dev.loopbridge.contract.BridgeFixture;
import dev.loopbridge.contract.Form;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInfo;

/** Plays a race many times, each time with other forms and another head start. */
abstract class RaceFixture extends BridgeFixture {
  private static final int ROUNDS = Integer.getInteger("stress.rounds", 2_000);
  // Rounds are set up and judged in batches, so that few of the waits are for a single thread.
  private static final int BATCH = 20;
  private static final Logger LIBRARY_LOG = Logger.getLogger("dev.loopbridge");

  /** Sets a round up, and returns how it goes on. */
  interface Race {
    Script prepare(Round round);
  }

  /** The verdict asserts what must hold, and names the way in which the race went. */
  record Script(Runnable play, Supplier<String> verdict) {}

  /** The thread that the test's own races against. */
  ExecutorService helper;

  private String name;

  RaceFixture(Bridge bridge) {
    super(bridge);
  }

  @BeforeEach
  final void followTracers(TestInfo test) throws Exception {
    name = bridge.facade().getSimpleName() + " " + test.getDisplayName();
    helper = Executors.newSingleThreadExecutor();
    afterTest(helper::shutdownNow);
    bridge.captureErrors(error -> {}).close(); // Reactor would add our hook to the fixture's.
    closeAfterTest(bridge.captureErrors(this::report));

    Level level = LIBRARY_LOG.getLevel();
    LIBRARY_LOG.setLevel(Level.FINE);
    LIBRARY_LOG.setFilter(
        entry -> !entry.getLevel().equals(Level.FINE) || !Tracer.note(entry.getThrown(), "logged"));
    afterTest(() -> LIBRARY_LOG.setLevel(level));
    afterTest(() -> LIBRARY_LOG.setFilter(null));
  }

  final void report(Throwable error) {
    if (!Tracer.note(error, "reported")) {
      reported.add(error);
    }
  }

  final <F extends Form> List<F> forms(Class<F> type, Predicate<F> which) {
    return bridge.all(type).stream().filter(which).toList();
  }

  final void play(Race race) {
    Map<String, Integer> tally = new TreeMap<>();
    for (int first = 0; first < ROUNDS; first += BATCH) {
      Map<Round, Script> batch = new LinkedHashMap<>();
      for (int number = first; number < Math.min(first + BATCH, ROUNDS); number++) {
        Round round = new Round(number, bridge, helper);
        batch.put(round, race.prepare(round));
      }
      batch.values().forEach(script -> script.play().run());
      batch.forEach((round, script) -> tally.merge(judge(round, script), 1, Integer::sum));
    }
    if (System.getProperty("stress.rounds") != null) {
      System.out.println(name + ": " + tally);
    }
  }

  private static String judge(Round round, Script script) {
    try {
      round.joinHelper();
      return script.verdict().get();
    } catch (Exception | AssertionError failure) {
      throw new AssertionError(round + ": " + failure.getMessage(), failure);
    }
  }
}
