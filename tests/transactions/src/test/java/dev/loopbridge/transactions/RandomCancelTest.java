package dev.loopbridge.transactions;

import static dev.loopbridge.reactor.ReactorBridge.mono;
import static dev.loopbridge.transactions.Database.committed;
import static dev.loopbridge.transactions.Database.write;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import reactor.core.Disposable;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Wherever in a loop of writes a cancel lands, it leaves no row and no connection behind. */
class RandomCancelTest extends TransactionFixture {
  private static final int CANCELS = Integer.getInteger("transactions.cancels", 20);

  @ParameterizedTest
  @EnumSource
  void aCancelledLoopOfWritesCommitsNothing(Form form) {
    Random random = new Random(form.name().hashCode());
    for (int round = 0; round < CANCELS; round++) {
      int writes = random.nextInt(3);
      Gate far = new Gate();
      Gate over = new Gate();
      Disposable client = inTransaction(form, () -> writeForEver(writes, far, over))
          .subscribeOn(Schedulers.parallel())
          .subscribe();
      far.join();
      spin(random.nextInt(200_000));
      client.dispose();
      over.join();
    }
    assertThat(committed()).isEmpty();
  }

  @Test
  void aCancelAtAnyPointOfWithinReleasesItsConnection() {
    Random random = new Random(17);
    for (int round = 0; round < CANCELS; round++) {
      Gate started = new Gate();
      Gate over = new Gate();
      Disposable client = mono(() -> {
            try {
              started.open();
              inside(tx, () -> writeForEver(0, new Gate(), new Gate()));
            } finally {
              over.open();
            }
          })
          .subscribeOn(Schedulers.parallel())
          .subscribe();
      started.join();
      spin(random.nextInt(500_000));
      client.dispose();
      over.join();
    }
    assertThat(committed()).isEmpty();
  }

  @Test
  void sharedWritesThatRaceWithTheCommitAreAllKept() {
    Random random = new Random(16);
    for (int round = 0; round < CANCELS; round++) {
      Gate far = new Gate();
      CompletableFuture<Void> written = new CompletableFuture<>();
      Mono<Void> writes = mono(() -> {
        for (int i = 0; i < 6; i++) {
          write("shared");
          far.open();
        }
      });
      Gate mayCommit = new Gate();
      CompletableFuture<Void> done = tx.transactional(writes
              .subscribeOn(Schedulers.parallel())
              .doOnSuccess(written::complete)
              .doOnError(written::completeExceptionally)
              .cache()
              .takeUntilOther(mayCommit.opened()))
          .toFuture();
      far.join();
      spin(random.nextInt(200_000));
      mayCommit.open();
      done.join();
      written.join();
    }
    assertThat(committed()).hasSize(6 * CANCELS);
  }

  private static void writeForEver(int writes, Gate far, Gate over) throws Exception {
    try {
      for (int written = 0; ; written++) {
        if (written == writes) {
          far.open();
        }
        write("loop");
      }
    } finally {
      write("clean-up");
      over.open();
    }
  }

  /** Moves the cancel about. No outcome may depend on how far. */
  private static void spin(long nanos) {
    for (long start = System.nanoTime(); System.nanoTime() - start < nanos; ) {
      Thread.onSpinWait();
    }
  }
}
