package dev.loopbridge.behaviour;

import static dev.loopbridge.Async.await;
import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.sleep;
import static dev.loopbridge.Async.toThread;
import static dev.loopbridge.contract.Steps.turns;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.loopbridge.EventLoop;
import dev.loopbridge.Task;
import dev.loopbridge.contract.Gate;
import dev.loopbridge.contract.Journal;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.logging.Level;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The warning for a task that holds its loop for over a second while other work waits. */
class StallWarningTest extends CoreFixture {
  private LibraryLog warnings;

  @BeforeEach
  void watchWarnings() {
    warnings = closeAfterTest(LibraryLog.at(Level.WARNING));
  }

  @Test
  void aBlockingCallIsLoggedOnceWithItsStackAndOnlyIfOtherWorkWaits() throws Exception {
    Gate alone = new Gate();
    newLoop().createTask(() -> await(createTask("alone", alone::block)));
    Gate inToThread = new Gate();
    newLoop().createTask(() -> {
      createTask("well behaved", () -> toThread(Executors.callable(inToThread::block)));
      createTask("its neighbour", () -> turns());
    });
    Gate database = stallWithWorkWaiting("report");

    String warning = warnings.blockUntilMessageWith("\"report\"");
    // A later stall takes another second to be noticed, in which the first could be logged again.
    Gate later = stallWithWorkWaiting("later");
    warnings.blockUntilMessageWith("\"later\"");
    Stream.of(alone, inToThread, database, later).forEach(Gate::open);

    assertThat(warning).contains("toThread(...)", "StallWarningTest.queryTheDatabase(");
    assertThat(warnings.messagesWith("\"report\"")).hasSize(1);
    assertThat(warnings.messagesWith("\"alone\"")).isEmpty();
    assertThat(warnings.messagesWith("\"well behaved\"")).isEmpty();
  }

  @Test
  void aLockHeldAcrossAnAwaitIsLoggedWithTheTaskThatItBlocks() throws Exception {
    Lock lock = new ReentrantLock();
    Journal<Thread> blocked = new Journal<>();
    EventLoop loop = newLoop();
    Task<Void> holder = loop.createTask(() -> {
      lock.lock();
      try {
        createTask("blocked", () -> {
          blocked.add(Thread.currentThread());
          assertThrows(InterruptedException.class, lock::lockInterruptibly);
        });
        sleep(ofMillis(1));
      } finally {
        lock.unlock();
      }
    });

    String warning = warnings.blockUntilMessageWith("\"blocked\"");
    blocked.entries().forEach(Thread::interrupt);

    assertThat(warning).contains("AsyncLock", "ReentrantLock.lockInterruptibly(");
    loop.runUntilComplete(holder);
  }

  @Test
  void aBlockingCallbackIsLoggedToo() {
    Gate database = new Gate();
    EventLoop loop = newLoop();
    loop.callSoon(() -> queryTheDatabase(database));
    loop.createTask(() -> RESULT);

    String warning = warnings.blockUntilMessageWith("A loop callback");
    database.open();

    assertThat(warning).contains("StallWarningTest.queryTheDatabase(");
  }

  private Gate stallWithWorkWaiting(String name) {
    Gate database = new Gate();
    newLoop().createTask(() -> {
      createTask(name, () -> queryTheDatabase(database));
      turns();
    });
    return database;
  }

  private static void queryTheDatabase(Gate database) {
    database.block();
  }
}
