package dev.loopbridge;

import dev.loopbridge.internal.scheduler.Headroom;
import dev.loopbridge.internal.scheduler.Latch;
import dev.loopbridge.internal.scheduler.Library;
import dev.loopbridge.internal.scheduler.RunOn;
import dev.loopbridge.internal.scheduler.ThreadLocals;
import dev.loopbridge.internal.scheduler.Unchecked;
import dev.loopbridge.internal.task.AwaitSite;
import dev.loopbridge.internal.task.FutureState;
import dev.loopbridge.internal.task.Loop;
import dev.loopbridge.internal.task.TaskState;
import dev.loopbridge.internal.task.Watcher;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The calls that block a thread outside the loop: {@code run} and {@code runUntilComplete}. */
final class Runner<T extends @Nullable Object> {
  private final Loop loop;
  private final TaskState<T> main;
  // Only the calling thread touches it.
  private boolean interrupted;

  private Runner(Loop loop, Coroutine<T> body) {
    this.loop = loop;
    this.main = new TaskState<>(loop.unread, "main", null, ThreadLocals.carry(body::await));
  }

  static <T extends @Nullable Object> T run(TimeSource time, Coroutine<T> body) throws Exception {
    checkMayBlock("run()");
    return new Runner<>(time.newLoop(), body).run();
  }

  private T run() throws InterruptedException {
    main.watch(loop, RunOn.LOOP_THREAD, () -> {
      main.markRead();
      loop.afterTurn(this::cancelLeftovers);
    });
    main.runAsMain(this::onInterrupt);
    loop.closed().awaitUninterruptibly();
    if (interrupted && main.isCancelled()) {
      throw new InterruptedException();
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
    return read(main);
  }

  private void onInterrupt() {
    if (!interrupted) {
      interrupted = true;
      main.cancel();
    }
  }

  /** Takes two extra turns, as {@code asyncio.run} does by awaiting a gather of the leftover tasks. */
  private void cancelLeftovers() {
    List<TaskState<?>> leftovers = loop.liveTasks();
    if (leftovers.isEmpty()) {
      close();
      return;
    }
    int[] remaining = {leftovers.size()};
    for (TaskState<?> leftover : leftovers) {
      leftover.cancelAsLeftover();
      leftover.watch(loop, RunOn.ANY_THREAD, () -> {
        if (--remaining[0] == 0) {
          loop.submit(RunOn.LOOP_THREAD, () -> loop.afterTurn(this::close));
        }
      });
    }
  }

  private void close() {
    if (!main.isSuccess()) {
      loop.unread.markAllRead(main.error());
    }
    loop.close(false);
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
    Latch done = new Latch();
    Watcher watcher = future.state.watch(loop, RunOn.ANY_THREAD, () -> {
      future.state.markRead();
      done.open();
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
    return read(future.state);
  }

  /** A cancel has no stack of its own, and here it may well end up in a log. */
  private static <T extends @Nullable Object> T read(FutureState<T> done) {
    if (done.isCancelled()) {
      throw Unchecked.rethrow(AwaitSite.addTo(done.error()));
    }
    return done.get();
  }

  private static void checkMayBlock(String call) {
    Headroom.ensure();
    if (Library.ALL.isNonBlockingThread()) {
      throw new IllegalStateException(
          call + " blocks, and \"" + Thread.currentThread().getName()
              + "\" is a non-blocking thread. Return mono(() -> ...) or single(() -> ...) instead.");
    }
  }
}
