package dev.loopbridge.internal.buffers;

import io.netty.util.ReferenceCountUtil;
import io.netty.util.ReferenceCounted;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;

/**
 * Finds out which buffers are still in use after the event loop's turn that delivered them.
 *
 * <p>It retains each buffer until the turn is over, or the pool could hand the same object out again.
 * It releases them all before it reads any count, as several of its references may be to one count.
 */
final class Turn implements Runnable {
  private static final ThreadLocal<Turn> CURRENT = new ThreadLocal<>();

  private record Held(ReferenceCounted item, CompletableFuture<Boolean> isAlive) {}

  // The event loop's thread only.
  private final List<Held> held = new ArrayList<>();

  /** Answers in the next turn of {@code loop}. If the loop has shut down, the answer is false. */
  static CompletionStage<Boolean> outlivesThisTurn(ReferenceCounted item, Executor loop) {
    Turn turn = CURRENT.get();
    if (turn == null) {
      turn = new Turn();
      try {
        loop.execute(turn);
      } catch (RejectedExecutionException shutDown) {
        return CompletableFuture.completedFuture(false);
      }
      CURRENT.set(turn);
    }
    CompletableFuture<Boolean> isAlive = new CompletableFuture<>();
    turn.held.add(new Held(item.retain(), isAlive));
    return isAlive;
  }

  @Override
  public void run() {
    CURRENT.remove();
    held.forEach(each -> ReferenceCountUtil.safeRelease(each.item));
    // Completing a future can release a buffer, so all counts are read first.
    List<Boolean> alive = held.stream().map(each -> each.item.refCnt() > 0).toList();
    for (int i = 0; i < held.size(); i++) {
      held.get(i).isAlive.complete(alive.get(i));
    }
  }
}
