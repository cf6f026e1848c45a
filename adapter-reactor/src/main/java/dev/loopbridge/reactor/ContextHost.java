package dev.loopbridge.reactor;

import dev.loopbridge.internal.scheduler.Clock;
import dev.loopbridge.internal.scheduler.ThreadLocals;
import dev.loopbridge.internal.streams.Host;
import dev.loopbridge.internal.streams.SourceSubscriber;
import dev.loopbridge.internal.task.Environment;
import dev.loopbridge.internal.task.TaskState;
import dev.loopbridge.reactor.internal.ContextSubscriber;
import dev.loopbridge.reactor.internal.transaction.Participant;
import dev.loopbridge.reactor.internal.transaction.UnfinishedWork;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import reactor.core.CoreSubscriber;
import reactor.core.Exceptions;
import reactor.core.publisher.Operators;
import reactor.util.context.Context;

/** A subscriber's Context, as what a body and its tasks run in. */
record ContextHost(
    Context context,
    @Nullable SourceSubscriber<?> awaiter,
    @Nullable Participant participant) implements Host, Environment {

  // Reactor keeps these keys private. Tests check the first two, and the third is read from a
  // Context.
  private static final String ON_ERROR_CONTINUE = "reactor.onNextError.localStrategy";
  private static final String ON_ERROR_DROPPED = "reactor.onErrorDropped.local";
  private static final Object ON_DISCARD =
      Operators.enableOnDiscard(Context.empty(), item -> {}).stream()
          .findFirst()
          .orElseThrow()
          .getKey();

  private static final ContextHost EMPTY = new ContextHost(Context.empty(), null, null);

  /** Leaves out a downstream {@code onErrorContinue}, which would hide errors from a catch. */
  static ContextHost of(CoreSubscriber<?> subscriber) {
    Context context = subscriber.currentContext();
    SourceSubscriber<?> awaiter = context.getOrDefault(ContextSubscriber.AWAITER, null);
    if (awaiter == null) { // An operator may have replaced the Context, or be RxJava's.
      awaiter = SourceSubscriber.pullingOnThisThread();
    }
    if (context.isEmpty() && awaiter == null) {
      return EMPTY;
    }
    Context own = context.delete(ON_ERROR_CONTINUE).delete(ContextSubscriber.AWAITER);
    Participant participant = Participant.in(own);
    return new ContextHost(
        participant == null ? own : participant.contextFrom(own), awaiter, participant);
  }

  /** Returns the host of a body that runs on the thread of a task with that environment. */
  static ContextHost inside(@Nullable Environment environment) {
    ContextHost outer = environment instanceof ContextHost host ? host : EMPTY;
    return ThreadLocals.inUse()
        ? new ContextHost(withThreadLocals(outer.context), null, outer.participant)
        : outer;
  }

  static Context contextOf(@Nullable Environment environment) {
    return environment instanceof ContextHost host ? host.context : Context.empty();
  }

  /** Returns the Context that {@code task}, which is the caller, may pass on by hand. */
  static Context contextFor(TaskState<?> task) {
    Context context = contextOf(task.environment());
    Participant participant = participantOf(task.environment());
    return participant == null ? context : participant.asSeenBy(task, context);
  }

  static @Nullable Participant participantOf(@Nullable Environment environment) {
    return environment instanceof ContextHost host ? host.participant : null;
  }

  /** Returns {@code context} with this thread's registered ThreadLocals, less those it has cleared. */
  static Context withThreadLocals(Context context) {
    if (!ThreadLocals.inUse()) {
      return context;
    }
    Context[] result = {context};
    ThreadLocals.forEach((key, value) -> {
      if (value != result[0].getOrDefault(key, null)) {
        result[0] = value == null ? result[0].delete(key) : result[0].put(key, value);
      }
    });
    return result[0];
  }

  @Override
  public Environment environment() {
    return this;
  }

  @Override
  public @Nullable Consumer<Object> discardHook() {
    return context.hasKey(ON_DISCARD) ? item -> Operators.onDiscard(item, context) : null;
  }

  @Override
  public void onUnfinishedWork(Throwable failure) {
    UnfinishedWork.record(context, failure);
  }

  @Override
  public Clock clock() {
    return VirtualTime.clock();
  }

  @Override
  public <T extends @Nullable Object> Callable<T> withThreadLocals(Callable<T> body) {
    return ThreadLocals.setFrom(key -> context.getOrDefault(key, null), body);
  }

  @Override
  public Consumer<Throwable> droppedErrors() {
    Object local = context.getOrDefault(ON_ERROR_DROPPED, null);
    return local == null
        ? error -> Operators.onErrorDropped(error, Context.empty())
        : error -> Operators.onErrorDropped(error, Context.of(ON_ERROR_DROPPED, local));
  }

  @Override
  public Throwable asSignal(Throwable thrown) {
    // As map does it. Left to itself, Reactor gives its hook the wrapper.
    return Exceptions.isFatal(thrown)
        ? thrown
        : Operators.onOperatorError(Exceptions.unwrap(thrown), context);
  }

  @Override
  public void onBodyStart(TaskState<?> body) {
    if (participant != null) {
      participant.onStart(body);
    }
  }

  @Override
  public void onBodyCancel() {
    if (participant != null) {
      participant.onCancel();
    }
  }

  @Override
  public void onBodyEnd() {
    if (participant != null) {
      participant.onEnd();
    }
  }
}
