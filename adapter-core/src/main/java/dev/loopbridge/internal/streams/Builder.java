package dev.loopbridge.internal.streams;

import static java.util.Objects.requireNonNull;

import dev.loopbridge.Coroutine;
import dev.loopbridge.EventLoop;
import dev.loopbridge.internal.scheduler.ThreadKind;
import dev.loopbridge.internal.task.Cancel;
import dev.loopbridge.internal.task.InlineScope;
import dev.loopbridge.internal.task.TaskState;
import dev.loopbridge.internal.task.UnreadOutcomes;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Subscriber;

/** Runs a body that has at most one value for each subscriber: on a given loop, or else its own. */
public record Builder<T>(@Nullable EventLoop loop, Coroutine<? extends @Nullable T> body)
    implements Origin<T> {
  public Builder {
    requireNonNull(body, "body");
    ThreadKind.chosen(); // A wrong property is thrown here, and not from subscribe.
  }

  @Override
  public void subscribe(Subscriber<? super T> subscriber, Host host) {
    new BodySubscription<T>(subscriber, host, BodySubscription.unreadFor(loop, host)) {
      @Override
      @Nullable
      T runBody() throws Exception {
        return body.await();
      }
    }.open();
  }

  boolean canRunOnThreadOf(TaskState<?> caller) {
    return (loop == null || Internals.loopOf(loop) == caller.loop)
        && InlineScope.hasRoomForBuilder(caller);
  }

  /** Returns or throws what an await of a subscription would, without making one. */
  @Nullable
  T runOnThreadOf(TaskState<?> caller, Host host) {
    UnreadOutcomes unread = new UnreadOutcomes(caller.loop, host.droppedErrors());
    return InlineScope.<@Nullable T>run(
        caller,
        unread,
        host.environment(),
        body::await,
        error -> host.asSignal(Cancel.forOutsiders(error)));
  }
}
