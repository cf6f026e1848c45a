package dev.loopbridge;

import static java.util.Objects.requireNonNull;

import dev.loopbridge.internal.scheduler.RunOn;
import dev.loopbridge.internal.task.Cancel;
import dev.loopbridge.internal.task.DerivedFuture;
import dev.loopbridge.internal.task.FutureState;
import dev.loopbridge.internal.task.TaskState;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The future of {@code gather} and {@code gatherSettled}, turn for turn as in asyncio. */
final class Gather<T extends @Nullable Object, R extends @Nullable Object>
    extends DerivedFuture<List<R>> {
  private final List<Operand<T>> operands;
  private final List<FutureState<T>> states = new ArrayList<>();
  private final boolean failsFast;
  private final Function<FutureState<T>, R> element;

  // Baton holder only.
  private int remaining;
  /** Null once every operand has ended, since it holds the caller's Context. */
  private @Nullable UnreturnedValues leftovers;

  private final List<Operand<T>> finished = new ArrayList<>();
  private @Nullable Cancel lastCancel;
  private int lastCancelEpoch;
  // Written under the loop's lock.
  private volatile boolean cancelTaken;
  // Lets a thread notice that its own cancel has come back here, through a cycle of awaits.
  private @Nullable Thread canceller;
  // Made on first use, by any waiter. Two that race make equal sets.
  private volatile @Nullable Set<FutureState<?>> members;

  private Gather(
      Caller caller,
      Collection<? extends Awaitable<? extends T>> awaitables,
      boolean failsFast,
      Function<FutureState<T>, R> element) {
    super(caller.loop(), caller.unread(), caller.task());
    this.operands = Operand.startAll(caller, awaitables);
    this.failsFast = failsFast;
    this.element = element;
    this.remaining = operands.size();
    this.leftovers = new UnreturnedValues(caller.environment());
    operands.forEach(operand -> states.add(operand.state()));
  }

  static <T extends @Nullable Object> Future<List<T>> values(
      Collection<? extends Awaitable<? extends T>> awaitables) {
    return new Gather<T, T>(Caller.of("gather()"), awaitables, true, FutureState::value).start();
  }

  static <T extends @Nullable Object> Future<List<Outcome<T>>> outcomes(
      Collection<? extends Awaitable<? extends T>> awaitables) {
    return new Gather<T, Outcome<T>>(Caller.of("gatherSettled()"), awaitables, false, Future::peek)
        .start();
  }

  private Future<List<R>> start() {
    if (operands.isEmpty()) {
      leftovers = null;
      complete(List.of());
    }
    // Discarding a coroutine's value runs a user's hook. A gather of futures needs no thread.
    RunOn place = Operand.anyWasCoroutine(operands) ? RunOn.LOOP_THREAD : RunOn.ANY_THREAD;
    for (Operand<T> operand : operands) {
      if (operand.state().isDone()) {
        onOperandDone(operand);
      } else {
        operand.state().watch(loop, place, () -> onOperandDone(operand));
      }
    }
    return new Future<>(this);
  }

  private void onOperandDone(Operand<T> operand) {
    FutureState<T> state = operand.state();
    remaining--;
    finished.add(operand);
    if (!isDone()) {
      decide(state);
    }
    if (isDone()) {
      settleFinished();
    }
  }

  private void decide(FutureState<T> state) {
    if (failsFast && !state.isSuccess()) {
      failLike(state);
      return;
    }
    state.markGathered();
    if (remaining == 0 && !complete(elements())) {
      fail(new CancelledError());
    }
  }

  private void settleFinished() {
    if (!isSuccess()) {
      finished.forEach(
          operand -> operand.settleUnreturned(error(), unread(), requireNonNull(leftovers)));
    }
    finished.clear();
    leftovers = remaining == 0 ? null : leftovers;
  }

  private List<R> elements() {
    List<R> elements = new ArrayList<>(states.size());
    states.forEach(state -> elements.add(element.apply(state)));
    return Collections.unmodifiableList(elements);
  }

  /** Cancels the operands. The gather itself ends only as they do. */
  @Override
  public boolean cancel(Cancel cancel) {
    if (isDone()) {
      return false;
    }
    if (canceller == Thread.currentThread() && cancel.depth() > 0) {
      fail(new IllegalStateException("This gather waits for a task that awaits the gather, so it"
          + " would never end. Leave that task out of it."));
      return false;
    }
    if (isRepeated(cancel)) {
      return cancelTaken;
    }
    boolean taken = false;
    if (cancel.isTooDeep()) {
      loop.submit(RunOn.LOOP_THREAD, () -> cancel(cancel.afresh()));
      taken = true;
    } else {
      canceller = Thread.currentThread();
      for (FutureState<T> state : states) {
        taken |= state.cancel(cancel.deeper());
      }
      canceller = null;
    }
    return taken && ifPending(() -> cancelTaken = true);
  }

  /** Each of many waiters passes on its cancel, but the operands need only the first. */
  private boolean isRepeated(Cancel cancel) {
    if (!loop.isHeld() || cancel.isTooDeep()) {
      return false;
    }
    boolean repeated =
        lastCancel != null && lastCancel.kind() == cancel.kind() && lastCancelEpoch == loop.epoch();
    lastCancel = cancel;
    lastCancelEpoch = loop.epoch();
    return repeated;
  }

  @Override
  protected boolean refusesValue() {
    return cancelTaken;
  }

  @Override
  protected List<? extends FutureState<?>> parts() {
    return states;
  }

  @Override
  public boolean needs(TaskState<?> task) {
    Set<FutureState<?>> all = members;
    if (all == null) {
      all = new HashSet<>(states);
      members = all;
    }
    // If it fails fast, the failure of another operand could still end the wait.
    return all.contains(task)
        && (!failsFast || states.stream().allMatch(state -> state == task || state.isSuccess()));
  }

  @Override
  public String describe() {
    return "a gather of " + states.size();
  }
}
