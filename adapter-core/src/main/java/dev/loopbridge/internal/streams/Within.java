package dev.loopbridge.internal.streams;

import static java.util.Objects.requireNonNull;

import dev.loopbridge.CancelledError;
import dev.loopbridge.Coroutine;
import dev.loopbridge.internal.kernel.Cell;
import dev.loopbridge.internal.kernel.Fiber;
import dev.loopbridge.internal.kernel.Place;
import dev.loopbridge.internal.kernel.Signal;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.reactivestreams.Subscriber;

/**
 * One call of {@code within}: an operator's subscriptions become attempts at the body, nested in the
 * caller. When the caller is cancelled, the attempts clean up before the operator hears anything.
 */
final class Within<T> implements Origin<T> {
  private enum Phase {
    RUNNING,
    /** No attempt starts, and last signals are kept back. */
    CLEANING_UP,
    OVER
  }

  private final Fiber<?> caller;
  private final Coroutine<? extends @Nullable T> body;

  // Baton holder only.
  private Phase phase = Phase.RUNNING;
  private final List<Attempt> running = new ArrayList<>(1);
  private final ArrayDeque<Attempt> queued = new ArrayDeque<>(1);
  private final List<Runnable> keptBack = new ArrayList<>(0);
  private final Signal cleanedUp;

  Within(Fiber<?> caller, Coroutine<? extends @Nullable T> body) {
    this.caller = caller;
    this.body = body;
    this.cleanedUp = new Signal(caller, "the clean-up of within()");
  }

  @Override
  public void subscribe(Subscriber<? super T> subscriber, Host host) {
    new Attempt(subscriber, host).open();
  }

  @Nullable
  T await(Connector connector, Function<Origin<T>, Publisher<T>> operator) {
    caller.checkpoint();
    Publisher<T> operated = requireNonNull(operator.apply(this), "The operator returned null.");
    Cell<@Nullable T> result = ValueInlet.startExempt(caller, connector, operated);
    Error cancel = result.isDone() ? null : awaitOperator(result);
    beginCleanUp();
    Error late = caller.awaitDoneDespiteCancels(cleanedUp);
    cancel = cancel == null ? late : cancel;
    if (cancel != null && !result.cancel()) {
      result.abandon(caller.ledger());
    }
    phase = Phase.OVER;
    Fiber.runOutside(() -> {
      keptBack.forEach(Runnable::run);
      startQueued();
    });
    if (cancel != null) {
      throw cancel;
    }
    return result.get();
  }

  private @Nullable Error awaitOperator(Cell<?> result) {
    Signal done = new Signal(caller, "within()") {
      @Override
      protected void onDone() {
        beginCleanUp(); // At the cancel itself: an attempt may end before the caller runs.
      }
    };
    result.watch(caller.loop, Place.LOOP_THREAD, done::fire);
    try {
      caller.await(done);
      return null;
    } catch (CancelledError cancel) {
      return cancel;
    }
  }

  private void beginCleanUp() {
    if (phase == Phase.RUNNING) {
      phase = Phase.CLEANING_UP;
      List.copyOf(running).forEach(Attempt::stop);
      noteIfCleanedUp();
    }
  }

  private void noteIfCleanedUp() {
    if (running.isEmpty()) {
      cleanedUp.fire();
    }
  }

  private void startQueued() {
    while (!queued.isEmpty()
        && phase != Phase.CLEANING_UP
        && running.stream().allMatch(Attempt::isOpen)) {
      Attempt attempt = queued.remove();
      if (phase == Phase.OVER) {
        attempt.finish(
            null,
            new IllegalStateException(
                "The Mono that within() gave its operator was"
                    + " subscribed to after within() ended. To run a body later, use mono(() -> ...)."));
      } else if (attempt.isOpen()) {
        running.add(attempt);
        attempt.startUnder(caller);
      }
    }
  }

  private final class Attempt extends ResultOutlet<T> {
    Attempt(Subscriber<? super T> subscriber, Host host) {
      super(subscriber, host, caller.ledger(), body);
    }

    @Override
    void start() {
      caller.loop.runOrSubmit(Place.LOOP_THREAD, () -> {
        queued.add(this);
        startQueued();
      });
    }

    @Override
    public void onEnd(@Nullable Throwable error) {
      if (caller.isMarkDue()) {
        beginCleanUp(); // The owner's cancel has reached this attempt, but not yet the caller.
      }
      running.remove(this);
      if (phase == Phase.RUNNING) {
        super.onEnd(error);
        startQueued();
      } else {
        keptBack.add(() -> super.onEnd(error));
        noteIfCleanedUp();
      }
    }
  }
}
