package dev.loopbridge.internal.streams;

import dev.loopbridge.CancelledError;
import dev.loopbridge.EventLoop;
import dev.loopbridge.internal.diagnostics.WatchedLoop;
import dev.loopbridge.internal.scheduler.HookedWork;
import dev.loopbridge.internal.scheduler.Unchecked;
import dev.loopbridge.internal.scheduler.VertxContext;
import dev.loopbridge.internal.task.CurrentTask;
import dev.loopbridge.internal.task.Environment;
import dev.loopbridge.internal.task.Loop;
import dev.loopbridge.internal.task.NestedBuilder;
import dev.loopbridge.internal.task.Scope;
import dev.loopbridge.internal.task.TaskState;
import dev.loopbridge.internal.task.UnreadOutcomes;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Subscriber;

/** A subscription that runs a body, and sends its last signal when all the body's work has ended. */
abstract class BodySubscription<T> extends BaseSubscription<T> implements Scope.Listener {
  final TaskState<@Nullable Void> task;
  private final Scope scope;
  final @Nullable Environment environment;

  // The subscribing thread writes it, and then checks for a cancel that came too early to see it.
  private volatile @Nullable NestedBuilder nested;
  // Baton holder only. Kept here because a cancel may still overrule the body's return.
  private @Nullable T result;

  BodySubscription(Subscriber<? super T> subscriber, Host host, UnreadOutcomes unread) {
    super(subscriber, host);
    environment = host.environment();
    task =
        new TaskState<>(unread, null, environment, HookedWork.hooked(host.withThreadLocals(() -> {
          run();
          return Unchecked.cast(null);
        })));
    scope = new Scope(task, this);
  }

  /**
   * Returns the unread outcomes of a new subscription, whose loop is {@code shared} or else a new
   * one.
   */
  static UnreadOutcomes unreadFor(@Nullable EventLoop shared, Host host) {
    if (shared != null) {
      return new UnreadOutcomes(Internals.loopOf(shared), host.droppedErrors());
    }
    SourceSubscriber<?> awaiter = host.awaiter();
    Loop own = new WatchedLoop(
        awaiter == null ? host.clock() : awaiter.task.loop.clock, host.droppedErrors());
    own.belongTo(subscribersContext());
    if (awaiter != null) {
      own.nestIn(awaiter.task.loop);
    }
    return own.unread;
  }

  private static @Nullable VertxContext subscribersContext() {
    Loop subscribers = CurrentTask.loopOfThread();
    return subscribers == null ? VertxContext.ofThisThread() : subscribers.vertxContext();
  }

  private void run() throws Exception {
    host.onBodyStart(task);
    result = runBody();
  }

  /** Returns the last value, if there is one. */
  abstract @Nullable T runBody() throws Exception;

  @Override
  void start() {
    SourceSubscriber<?> awaiter = host.awaiter();
    NestedBuilder entered = awaiter == null ? null : awaiter.enterBuilder();
    nested = entered;
    if (entered != null && !isOpen()) {
      entered.onCancel();
    }
    boolean sharesLoop = task.unread() != task.loop.unread;
    task.loop.runInStep(sharesLoop, () -> {
      try {
        if (entered == null) {
          task.startUnowned(CurrentTask.orNull());
        } else {
          entered.start(task, CurrentTask.orNull());
        }
      } catch (RejectedExecutionException closed) {
        onEnd(closed);
      }
    });
  }

  @Override
  void stop() {
    host.onBodyCancel();
    NestedBuilder entered = nested;
    if (entered != null) {
      entered.onCancel();
    }
    task.loop.runWithoutWaiting(scope::cancel);
  }

  @Override
  public void onEnd(@Nullable Throwable error) {
    T value = result;
    result = null;
    try {
      if (error == null) {
        if (!finish(value, null) && value != null) {
          discard(value);
        }
        return;
      }
      if (value != null) {
        discard(value);
      }
      Throwable signal = error instanceof CancelledError ? error : host.asSignal(error);
      if (!finish(null, signal) && !(error instanceof CancelledError)) {
        report(signal);
      }
    } finally {
      host.onBodyEnd();
      NestedBuilder entered = nested;
      if (entered != null) {
        task.unread().afterReports(entered::onEnd);
      }
    }
  }

  @Override
  final void discard(T item) {
    host.discard(item);
  }

  @Override
  final void report(Throwable error) {
    task.unread().report(error);
  }
}
