package dev.loopbridge;

import dev.loopbridge.internal.kernel.AwaitSite;
import dev.loopbridge.internal.kernel.Cell;
import dev.loopbridge.internal.kernel.Fiber;
import dev.loopbridge.internal.kernel.Headroom;
import dev.loopbridge.internal.kernel.Loop;
import dev.loopbridge.internal.kernel.NonBlockingThreads;
import dev.loopbridge.internal.kernel.Place;
import dev.loopbridge.internal.kernel.Threads;
import dev.loopbridge.internal.kernel.Unchecked;
import dev.loopbridge.internal.kernel.Watcher;
import java.util.List;
import java.util.ServiceLoader;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;

/** The calls that block a thread outside the loop: {@code run} and {@code runUntilComplete}. */
final class Runner {
  private static final List<NonBlockingThreads> NON_BLOCKING =
      ServiceLoader.load(NonBlockingThreads.class, Runner.class.getClassLoader()).stream()
          .map(ServiceLoader.Provider::get)
          .toList();

  private Runner() {}

  static <T extends @Nullable Object> T run(TimeSource time, Coroutine<T> body) throws Exception {
    checkMayBlock("run()");
    Loop loop = time.newLoop();
    Fiber<T> main = new Fiber<>(loop.ledger, "main", ThreadLocals.carry(body::await));
    main.watch(loop, Place.LOOP_THREAD, () -> {
      main.markRead();
      loop.afterTurn(() -> cancelLeftovers(loop, () -> close(main)));
    });
    main.startUnowned(null);
    try {
      loop.closed().await();
    } catch (InterruptedException interrupt) {
      main.cancel();
      Threads.awaitUninterruptibly(loop.closed(), Long.MAX_VALUE);
      if (main.isCancelled()) {
        throw interrupt;
      }
      Thread.currentThread().interrupt();
    }
    return read(main);
  }

  private static void close(Fiber<?> main) {
    if (!main.isSuccess()) {
      main.ledger().claimAll(main.error());
    }
    main.loop.close(false);
  }

  /** As {@code asyncio.run}, which awaits a gather of the leftovers: hence the two extra turns. */
  private static void cancelLeftovers(Loop loop, Runnable finish) {
    List<Fiber<?>> leftovers = loop.liveFibers();
    if (leftovers.isEmpty()) {
      finish.run();
      return;
    }
    int[] remaining = {leftovers.size()};
    for (Fiber<?> leftover : leftovers) {
      if (!leftover.isMarked()) {
        leftover.cancel();
      }
      leftover.watch(loop, Place.ANYWHERE, () -> {
        if (--remaining[0] == 0) {
          loop.submit(Place.LOOP_THREAD, () -> loop.afterTurn(finish));
        }
      });
    }
  }

  static <T extends @Nullable Object> T runUntilComplete(Loop loop, Awaitable<T> awaitable)
      throws Exception {
    if (loop.isHeld()) {
      throw new IllegalStateException("runUntilComplete() was called on the loop that it would wait"
          + " for. In a coroutine, write await(...); in a callback, createTask(...).");
    }
    checkMayBlock("runUntilComplete()");
    loop.checkOpen(false);
    Future<T> future = new Caller(loop, null).ensureFuture(awaitable);
    CountDownLatch done = new CountDownLatch(1);
    Watcher watcher = future.cell.watch(loop, Place.ANYWHERE, () -> {
      future.cell.markRead();
      done.countDown();
    });
    try {
      done.await();
    } catch (InterruptedException interrupt) {
      watcher.remove();
      if (!future.isDone()) {
        if (future != awaitable) {
          future.cancel();
        }
        throw interrupt;
      }
      Thread.currentThread().interrupt();
    }
    return read(future.cell);
  }

  /** A cancel has no stack of its own, and here it may well end up in a log. */
  private static <T extends @Nullable Object> T read(Cell<T> done) {
    if (done.isCancelled()) {
      throw Unchecked.rethrow(AwaitSite.addTo(done.error()));
    }
    return done.get();
  }

  private static void checkMayBlock(String call) {
    Headroom.ensure();
    if (NON_BLOCKING.stream().anyMatch(NonBlockingThreads::includesCurrentThread)) {
      throw new IllegalStateException(
          call + " blocks, and \"" + Thread.currentThread().getName()
              + "\" is a non-blocking thread. Return mono(() -> ...) instead.");
    }
  }
}
