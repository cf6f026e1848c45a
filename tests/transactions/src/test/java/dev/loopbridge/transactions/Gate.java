package dev.loopbridge.transactions;

import static dev.loopbridge.Async.await;
import static dev.loopbridge.reactor.ReactorBridge.await;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import reactor.core.publisher.Mono;

/** A signal that a test opens once, and that bodies, chains and the test itself can wait for. */
final class Gate {
  static final Duration PATIENCE = Duration.ofSeconds(20);

  private final CompletableFuture<Void> opened = new CompletableFuture<>();

  void open() {
    opened.complete(null);
  }

  boolean isOpen() {
    return opened.isDone();
  }

  Mono<Void> opened() {
    return Mono.fromFuture(opened, true);
  }

  /** Suspends the calling task until this is open. */
  void pass() throws Exception {
    await(opened());
  }

  /** Opens this, and suspends the calling task until it is cancelled. */
  void openAndHang() throws Exception {
    await(Mono.never().doOnSubscribe(any -> open()));
  }

  /** Blocks the test until this is open. */
  void join() {
    opened.copy().orTimeout(PATIENCE.toSeconds(), TimeUnit.SECONDS).join();
  }
}
