package dev.loopbridge.integrations;

import static dev.loopbridge.Async.sleep;
import static dev.loopbridge.Async.withTimeout;
import static dev.loopbridge.integrations.Jvm.REACTOR_BRIDGE;
import static dev.loopbridge.reactor.ReactorBridge.await;
import static dev.loopbridge.reactor.ReactorBridge.awaitList;
import static dev.loopbridge.reactor.ReactorBridge.mono;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Queue;
import java.util.ServiceLoader;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import reactor.blockhound.BlockHound;
import reactor.blockhound.BlockingOperationError;
import reactor.blockhound.integration.BlockHoundIntegration;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

/** An agent is slow to start, so this runs in {@code .ci/run}. */
class BlockHoundCheck {
  @Test
  void blockHoundFindsTheIntegrationOnTheModulePathAndNoBlockingCall(@TempDir Path directory)
      throws Exception {
    String output = new Jvm(directory)
        .onModulePath(REACTOR_BRIDGE)
        .onClassPath("blockhound") // As a module it cannot install itself.
        .with("-XX:+AllowRedefinitionToAddDeleteMethods", "-Djdk.attach.allowAttachSelf=true")
        .run(Program.class);

    assertThat(output)
        .contains("BlockHoundAllowances, named: true", "Blocking calls: 0", "On purpose: 1");
  }

  static final class Program {
    private Program() {}

    public static void main(String[] arguments) {
      for (BlockHoundIntegration found : ServiceLoader.load(BlockHoundIntegration.class)) {
        Class<?> type = found.getClass();
        System.out.println(type.getName() + ", named: " + type.getModule().isNamed());
      }
      Queue<Throwable> blocked = new ConcurrentLinkedQueue<>();
      BlockHound.install(builder ->
          builder.blockingMethodCallback(call -> blocked.add(new BlockingOperationError(call))));
      Scheduler threads = Schedulers.newParallel("non-blocking", 4, true);

      Flux.range(0, 500)
          .flatMap(round -> Mono.defer(() -> request(threads)).subscribeOn(threads), 16)
          .blockLast();
      blocked.forEach(Throwable::printStackTrace);
      System.out.println("Blocking calls: " + blocked.size());

      blocked.clear();
      Mono.fromRunnable(() -> LockSupport.parkNanos(1)).subscribeOn(threads).block();
      System.out.println("On purpose: " + blocked.size());
    }

    /** Subscribes, signals, sets timers and cancels, all from {@code threads}. */
    private static Mono<?> request(Scheduler threads) {
      Duration hour = Duration.ofHours(1);
      Mono<Void> cancelled = mono(() -> sleep(hour));
      return mono(() -> withTimeout(hour, () -> {
        await(cancelled.timeout(Duration.ofMillis(1), Mono.empty(), threads));
        return awaitList(Flux.range(0, 300).publishOn(threads));
      }));
    }
  }
}
