package dev.loopbridge.stress;

import static dev.loopbridge.Async.zip;
import static dev.loopbridge.contract.Steps.startThread;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertTimeout;

import dev.loopbridge.Coroutine;
import dev.loopbridge.behaviour.LibraryLog;
import dev.loopbridge.contract.Bridge;
import dev.loopbridge.contract.Form.BuilderForm;
import dev.loopbridge.contract.Journal;
import dev.loopbridge.contract.Probe;
import dev.loopbridge.contract.Steps;
import dev.loopbridge.internal.scheduler.ThreadKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import java.util.logging.Level;
import java.util.stream.IntStream;

/** A program whose unmigrated {@code synchronized} code pins virtual threads before Java 24. */
final class Pinning {
  private static final int CLIENTS = 32;

  private final Bridge bridge;
  private final BuilderForm builder;
  private final Map<Integer, Integer> cache = new ConcurrentHashMap<>();

  private Pinning(Bridge bridge) {
    this.bridge = bridge;
    this.builder = bridge.all(BuilderForm.class).get(0);
  }

  /** Takes a bridge's description. */
  public static void main(String[] arguments) throws Exception {
    Pinning program = new Pinning(Fork.bridge(arguments[0]));
    program.aLoaderSubscribesToABody();
    if (ThreadKind.canPinCarriers()) {
      program.aLoaderThatSuspendsIsWarnedOf();
    } else {
      program.subscribersLogWithAndWithoutAMonitor();
      program.serve(0, program::loadWithZip).forEach(Probe::completion);
    }
    System.out.println("passed");
  }

  private void subscribersLogWithAndWithoutAMonitor() {
    Lock appender = new ReentrantLock(true);
    Runnable log = () -> {
      appender.lock();
      try {
        LockSupport.parkNanos(10_000); // Stands for the write.
      } finally {
        appender.unlock();
      }
    };
    Object audit = new Object();
    for (int round = 0; round < 20; round++) {
      List<Probe> clients = new ArrayList<>();
      for (int client = 0; client < CLIENTS; client++) {
        Probe probe = new Probe(1, new Journal<>()) {
          @Override
          public void onNext(Integer item) {
            log.run();
            synchronized (audit) {
              log.run();
            }
          }
        };
        clients.add(probe);
        startThread(() -> bridge.subscribe(builder.of(() -> 1), probe, item -> {}));
      }
      clients.forEach(Probe::completion);
    }
  }

  /** A second for each would exhaust the patience. */
  private void aLoaderSubscribesToABody() {
    assertTimeout(Steps.PATIENCE, () -> {
      for (int round = 1; round <= 5; round++) {
        serve(round * CLIENTS, this::loadBySubscribing).forEach(Probe::completion);
      }
    });
  }

  private void aLoaderThatSuspendsIsWarnedOf() {
    try (LibraryLog warnings = LibraryLog.at(Level.WARNING)) {
      serve(0, this::loadWithZip);
      assertThat(warnings.blockUntilMessageWith("carrier thread."))
          .contains("pinning", "loopbridge.threads", "Pinning.loadWithZip(");
    }
  }

  private Integer loadBySubscribing(Integer key) {
    subscribe(() -> key);
    return key;
  }

  private Integer loadWithZip(Integer key) {
    try {
      return zip(() -> key, () -> key, Integer::sum);
    } catch (Exception unexpected) {
      throw new AssertionError(unexpected);
    }
  }

  private List<Probe> serve(int firstKey, Function<Integer, Integer> loader) {
    return IntStream.range(firstKey, firstKey + CLIENTS)
        .mapToObj(key -> subscribe(() -> cache.computeIfAbsent(key, loader)))
        .toList();
  }

  private Probe subscribe(Coroutine<Integer> body) {
    Probe probe = new Probe(1, new Journal<>());
    bridge.subscribe(builder.of(body), probe, item -> {});
    return probe;
  }
}
