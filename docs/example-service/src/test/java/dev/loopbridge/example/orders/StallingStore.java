package dev.loopbridge.example.orders;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import org.springframework.boot.test.context.TestComponent;
import org.springframework.context.annotation.Primary;
import org.springframework.r2dbc.core.DatabaseClient;
import reactor.core.publisher.Mono;

/** The real store, with a way to stop an upload at a known point while its buffers pile up. */
@Primary
@TestComponent
public class StallingStore extends OrderStore {
  private final AtomicReference<CompletableFuture<Void>> nextStall = new AtomicReference<>();

  StallingStore(DatabaseClient db) {
    super(db);
  }

  /** Makes the next write of a part hang. The future completes when it does. */
  public Future<Void> stallNextPart() {
    var stall = new CompletableFuture<Void>();
    nextStall.set(stall);
    return stall;
  }

  @Override
  Mono<Void> addAttachmentPart(Order order, long start, byte[] part) {
    CompletableFuture<Void> stall = nextStall.getAndSet(null);
    return stall == null
        ? super.addAttachmentPart(order, start, part)
        : Mono.create(sink -> stall.complete(null));
  }
}
