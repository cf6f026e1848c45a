package dev.loopbridge.internal.streams;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.loopbridge.AsyncFunction;
import dev.loopbridge.Coroutine;
import dev.loopbridge.internal.diagnostics.WatchedLoop;
import dev.loopbridge.internal.scheduler.Action;
import dev.loopbridge.internal.scheduler.CheckClock;
import dev.loopbridge.internal.scheduler.RunOn;
import dev.loopbridge.internal.task.Block;
import dev.loopbridge.internal.task.CurrentTask;
import dev.loopbridge.internal.task.Discards;
import dev.loopbridge.internal.task.Environment;
import dev.loopbridge.internal.task.FutureState;
import dev.loopbridge.internal.task.Loop;
import dev.loopbridge.internal.task.TaskState;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;

/**
 * One call of {@code using}: what {@code acquire} emits is released once, whenever it arrives.
 *
 * <p>The caller's cancel does not reach {@code acquire}. A cancelled source may drop a resource in
 * silence, or discard it among other values from which nothing could tell it apart.
 */
final class Using<R> {
  /** How long an acquire outlives its caller, so that the queue of a stalled pool stays bounded. */
  private static final Duration PATIENCE = Duration.ofSeconds(10);

  private final TaskState<?> task;
  private final Connector connector;
  private final Function<R, ? extends Publisher<?>> release;
  private final @Nullable Environment environment;

  /** What {@code acquire} has emitted, only to fail or be cancelled before it completed. */
  @GuardedBy("this")
  private final List<R> dropped = new ArrayList<>(0);

  @GuardedBy("this")
  private boolean callerHasGone;

  Using(TaskState<?> task, Connector connector, Function<R, ? extends Publisher<?>> release) {
    this.task = task;
    this.connector = connector;
    this.release = requireNonNull(release, "release");
    this.environment = task.environment();
  }

  <T extends @Nullable Object> T run(Publisher<R> acquire, AsyncFunction<R, T> use)
      throws Exception {
    Builder<R> builder = connector.builderOf(acquire);
    R resource =
        builder != null && builder.canRunOnThreadOf(task) ? build(builder) : acquire(acquire);
    T value;
    try {
      value = use.apply(resource);
    } catch (Throwable failure) {
      releaseDespite(failure, resource);
      throw failure;
    }
    try {
      release(task, resource);
    } catch (Throwable failure) {
      Discards.discard(environment, value);
      throw failure;
    }
    return value;
  }

  private R acquire(Publisher<R> acquire) {
    task.suspension.checkpoint();
    FutureState<@Nullable R> acquired = new ValueSubscriber<R>(
            task, connector, ValueSubscriber.Take.ONLY, this::onDropped)
        .startExempt(acquire);
    try {
      awaitUnlessCancelled(acquired);
      return present(acquired.get());
    } catch (Throwable failure) {
      takeDropped().forEach(lost -> releaseDespite(failure, lost));
      throw failure;
    }
  }

  private void awaitUnlessCancelled(FutureState<@Nullable R> acquired) {
    try {
      if (!acquired.isDone()) {
        task.suspension.awaitDone(acquired);
      }
      task.cancellation.throwIfDue();
    } catch (Throwable cancel) {
      if (acquired.isDone()) {
        acquired.dropUnread(task.unread());
      } else {
        leaveRunning(acquired);
      }
      throw cancel;
    }
  }

  private void leaveRunning(FutureState<@Nullable R> acquired) {
    Loop apart = newLoop();
    // A migration check would report each using() for not cancelling at once, as usingWhen does.
    boolean inCheck = CheckClock.of(apart.clock) != null;
    Action limit = inCheck || connector.cancelsWithoutLoss()
        ? apart.scheduleInternal(
            apart.clock.after(inCheck ? Duration.ZERO : PATIENCE), acquired::cancel)
        : null;
    acquired.watch(apart, RunOn.ANY_THREAD, () -> {
      if (limit != null) {
        limit.cancel();
      }
      acquired.dropUnread(task.unread());
    });
  }

  /** Keeps hold of what the body returns, which a cancel or its own failed work may overrule. */
  private R build(Builder<R> builder) {
    AtomicReference<@Nullable R> returned = new AtomicReference<>();
    Coroutine.OfVoid body = () -> returned.set(builder.body().await());
    try {
      new Builder<>(null, body.asCoroutine()).runOnThreadOf(task, connector.hostFor(task));
    } catch (Throwable failure) {
      R lost = returned.get();
      if (lost != null) {
        releaseDespite(failure, lost);
      }
      throw failure;
    }
    return present(returned.get());
  }

  private R present(@Nullable R resource) {
    if (resource == null) {
      throw new NoSuchElementException("using() needs a resource, but acquire completed empty.");
    }
    return resource;
  }

  private synchronized List<R> takeDropped() {
    callerHasGone = true;
    return List.copyOf(dropped);
  }

  private void onDropped(R resource) {
    synchronized (this) {
      if (!callerHasGone) {
        dropped.add(resource);
        return;
      }
    }
    releaseApart(resource);
  }

  /** The caller's loop may have closed by the time that a late resource comes. */
  private Loop newLoop() {
    Loop apart = new WatchedLoop(task.loop.clock, task.unread()::report);
    apart.belongTo(task.loop.vertxContext());
    return apart;
  }

  private void releaseApart(R resource) {
    Coroutine.OfVoid body = () -> release(CurrentTask.require("using()"), resource);
    new TaskState<>(newLoop().unread, "release", environment, body.asCoroutine()::await)
        .startUnowned(null);
  }

  private void releaseDespite(Throwable failure, R resource) {
    try {
      release(task, resource);
    } catch (Throwable also) {
      if (also != failure) {
        failure.addSuppressed(also);
      }
      if (also != failure && !Arrays.asList(failure.getSuppressed()).contains(also)) {
        task.unread().report(also); // The failure was built with suppression turned off.
      }
    }
  }

  private void release(TaskState<?> releaser, R resource) throws Exception {
    Publisher<?> work =
        requireNonNull(release.apply(resource), "The release function returned null.");
    Block.uncancellable(
        releaser,
        () -> new ValueSubscriber<Object>(releaser, connector, ValueSubscriber.Take.LAST, any -> {})
            .await(work));
  }
}
