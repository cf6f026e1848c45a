package dev.loopbridge.internal.streams;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.loopbridge.AsyncFunction;
import dev.loopbridge.Coroutine;
import dev.loopbridge.internal.task.Block;
import dev.loopbridge.internal.task.CurrentTask;
import dev.loopbridge.internal.task.Discards;
import dev.loopbridge.internal.task.Environment;
import dev.loopbridge.internal.task.TaskState;
import dev.loopbridge.internal.task.UnreadOutcomes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;

/** One call of {@code using}: a resource is released once, however and whenever it arrives. */
final class Using<R> {
  private final TaskState<?> task;
  private final Connector connector;
  private final Function<R, ? extends Publisher<?>> release;
  private final @Nullable Environment environment;

  /**
   * What the await of {@code acquire} has dropped, and what its operators have discarded since the
   * cancel. The latter is a resource only if the release function takes its type.
   */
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
      releaseDespite(failure, () -> release(task, publisherOf(resource)));
      throw failure;
    }
    try {
      release(task, publisherOf(resource));
    } catch (Throwable failure) {
      Discards.discard(environment, value);
      throw failure;
    }
    return value;
  }

  private R acquire(Publisher<R> acquire) {
    R resource;
    try {
      resource = new ValueSubscriber<R>(task, connector, ValueSubscriber.Take.ONLY, this::onDropped)
          .await(acquire);
    } catch (Throwable failure) {
      for (R lost : takeDropped()) {
        releaseDespite(failure, () -> releaseDropped(task, lost));
      }
      throw failure;
    }
    return present(resource);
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
        releaseDespite(failure, () -> release(task, publisherOf(lost)));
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
      if (dropped.stream().anyMatch(earlier -> earlier == resource)) {
        return; // Several operators may each discard it.
      }
      dropped.add(resource);
      if (!callerHasGone) {
        return;
      }
    }
    releaseApart(resource);
  }

  /** The caller has gone on, and its loop may have closed, so this gets a loop of its own. */
  private void releaseApart(R resource) {
    UnreadOutcomes unread = Internals.newLoop(task.loop.clock, task.unread()::report).unread;
    Coroutine.OfVoid body = () -> releaseDropped(CurrentTask.require("using()"), resource);
    new TaskState<>(unread, "release", environment, body.asCoroutine()::await).startUnowned(null);
  }

  private void releaseDropped(TaskState<?> releaser, R candidate) throws Exception {
    Publisher<?> work;
    try {
      work = publisherOf(candidate);
    } catch (ClassCastException cast) {
      if (!Erasure.isArgumentCast(cast, candidate, Using.class)) {
        throw cast;
      }
      Discards.discard(environment, candidate);
      return;
    }
    release(releaser, work);
  }

  private void releaseDespite(Throwable failure, Coroutine.OfVoid releasing) {
    try {
      releasing.await();
    } catch (Throwable also) {
      if (also != failure) {
        failure.addSuppressed(also);
      }
      if (also != failure && !Arrays.asList(failure.getSuppressed()).contains(also)) {
        task.unread().report(also); // The failure was built with suppression turned off.
      }
    }
  }

  private Publisher<?> publisherOf(R resource) {
    return requireNonNull(release.apply(resource), "The release function returned null.");
  }

  private void release(TaskState<?> releaser, Publisher<?> work) throws Exception {
    Block.uncancellable(
        releaser,
        () -> new ValueSubscriber<Object>(releaser, connector, ValueSubscriber.Take.LAST, any -> {})
            .await(work));
  }
}
