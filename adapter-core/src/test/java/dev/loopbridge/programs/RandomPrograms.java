package dev.loopbridge.programs;

import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.stream.Collectors.toSet;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.fail;

import dev.loopbridge.contract.Bridge;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Runs a range of seeds, and cuts a program that goes wrong down to size. */
abstract class RandomPrograms {
  private static final int PROGRAMS = Integer.getInteger("stress.programs", 500);
  private static final Long SEED = Long.getLong("stress.seed");
  private static final int REPLAYS = 200;
  private static final int MAX_FAILURES = 10;
  private static final Logger LIBRARY_LOG = Logger.getLogger("dev.loopbridge");

  private final Bridge bridge;
  private final Dialect dialect;
  private final Calls calls;
  private final Set<String> reached = ConcurrentHashMap.newKeySet();
  private final List<AutoCloseable> toUndo = new ArrayList<>();
  private volatile Books books;

  RandomPrograms(Bridge bridge, Dialect dialect) {
    this.bridge = bridge;
    this.dialect = dialect;
    this.calls = Calls.of(bridge);
  }

  @BeforeEach
  final void sendReportsToTheBooks() {
    toUndo.add(bridge.captureErrors(error -> books.closeFailures(error, "reported")));
    Thread.UncaughtExceptionHandler previous = Thread.getDefaultUncaughtExceptionHandler();
    Thread.setDefaultUncaughtExceptionHandler(
        (thread, error) -> books.breach("uncaught: " + error));
    Handler handler = new LoggedFailures();
    LIBRARY_LOG.addHandler(handler);
    LIBRARY_LOG.setUseParentHandlers(false);
    LIBRARY_LOG.setLevel(Level.FINE);
    toUndo.add(() -> {
      Thread.setDefaultUncaughtExceptionHandler(previous);
      LIBRARY_LOG.removeHandler(handler);
      LIBRARY_LOG.setUseParentHandlers(true);
      LIBRARY_LOG.setLevel(null);
    });
  }

  @AfterEach
  final void restoreTheHooks() throws Exception {
    for (AutoCloseable undo : toUndo) {
      undo.close();
    }
  }

  @Test
  @Timeout(value = 1, unit = HOURS) // Each program has a limit of its own.
  final void nestedProgramsEndAndAccountForEverythingOnce() throws Exception {
    if (SEED != null) {
      for (int i = 0; i < REPLAYS; i++) { // Where loops run side by side, runs can differ.
        failureOf(SEED).ifPresent(failure -> fail(failure));
      }
      return;
    }
    List<String> failures = new ArrayList<>();
    for (long seed = 0; seed < PROGRAMS && failures.size() < MAX_FAILURES; seed++) {
      failureOf(seed).ifPresent(failures::add);
    }
    if (!failures.isEmpty()) {
      fail(String.join("\n", failures));
    }
    assertEquals(Program.KINDS.stream().map(Kind::name).collect(toSet()), reached);
  }

  private Optional<String> failureOf(long seed) throws Exception {
    Program program = Program.of(seed);
    List<String> wrong = run(program);
    if (wrong.isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        "Replay with -Dstress.seed=%d\n%s%s\n%s".formatted(seed, program, wrong, shrink(program)));
  }

  /** Describes the simplest program to be had from this one that still goes wrong. */
  private String shrink(Program program) throws Exception {
    for (Program simpler : program.smaller().toList()) {
      List<String> wrong = run(simpler);
      if (!wrong.isEmpty()) {
        String further = shrink(simpler);
        return further.isEmpty() ? "It comes down to:\n" + simpler + wrong + "\n" : further;
      }
    }
    return "";
  }

  private List<String> run(Program program) throws Exception {
    Run run = new Run(program, calls, dialect, reached);
    books = run.books;
    return run.execute();
  }

  /** A warning only reminds of a failure, which is still to go somewhere. */
  private final class LoggedFailures extends Handler {
    @Override
    public void publish(LogRecord entry) {
      // A source's discard hook is also offered the permits that its builder drops, and refuses
      // them.
      boolean otherType =
          entry.getLevel().equals(Level.FINE) && entry.getThrown() instanceof ClassCastException;
      if (entry.getThrown() != null && !entry.getLevel().equals(Level.WARNING) && !otherType) {
        books.closeFailures(entry.getThrown(), "logged at " + entry.getLevel());
      }
    }

    @Override
    public void flush() {}

    @Override
    public void close() {}
  }
}
