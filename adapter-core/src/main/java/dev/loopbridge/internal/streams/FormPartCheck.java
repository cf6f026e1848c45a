package dev.loopbridge.internal.streams;

import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.loopbridge.internal.buffers.Buffers;
import dev.loopbridge.internal.scheduler.Log;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Refuses a source that only lends its form parts, as {@code receiveForm()} does.
 *
 * <p>A part with a count above one has been retained. A part with a count of one is <i>doubtful</i>:
 * it may be lent, or be a copy, or have been retained before it passed through a queue. So the first
 * doubtful part is held back, with all that follows it. A lender releases it at once, and then the
 * source is refused. If it is still alive when the source completes, or after a second, the reader
 * owns the source's parts.
 */
final class FormPartCheck<T> {
  private static final String REFUSAL = "The source releases its form parts before a task can read"
      + " them. Read receiveForm().map(HttpData::retain) and release each part, or map each part to"
      + " its value in the chain.";

  /** A lender releases the parts of one chunk together, once all of them have been requested. */
  private static final int EXTRA_DEMAND = 256;

  private enum Verdict {
    NONE_YET,
    LENT,
    OWNED
  }

  private record Arrival<T>(T item, boolean isDoubtful) {
    boolean wasLent() {
      return isDoubtful && Buffers.countOf(item) == 0;
    }
  }

  private final SourceSubscriber<T> subscriber;
  private final CompletableFuture<Boolean> timer = new CompletableFuture<>();

  @GuardedBy("this")
  private Verdict verdict = Verdict.NONE_YET;

  @GuardedBy("this")
  private final List<Arrival<T>> heldBack = new ArrayList<>();

  @GuardedBy("this")
  private @Nullable Throwable heldBackError;

  FormPartCheck(SourceSubscriber<T> subscriber) {
    this.subscriber = subscriber;
  }

  synchronized void onNext(T item) {
    var arrival = new Arrival<>(item, Buffers.isFormPart(item) && Buffers.countOf(item) <= 1);
    boolean isFirstDoubt = arrival.isDoubtful && verdict == Verdict.NONE_YET && heldBack.isEmpty();
    heldBack.add(arrival);
    if (isFirstDoubt) {
      var unused = timer.completeOnTimeout(true, 1, SECONDS).thenRunAsync(this::decide);
      subscriber.requestMore(EXTRA_DEMAND);
    } else if (verdict != Verdict.NONE_YET || heldBack.get(0).wasLent()) {
      decide();
    } else if (!heldBack.get(0).isDoubtful) {
      passOn();
    }
  }

  /** An error is held back too, as it can come before the lender has released anything. */
  synchronized void onEnd(@Nullable Throwable error) {
    if (error != null && !heldBack.isEmpty()) {
      heldBackError = error;
    } else {
      decide();
      subscriber.end(error);
    }
  }

  private synchronized void decide() {
    timer.cancel(false);
    if (verdict != Verdict.LENT) {
      verdict = heldBack.stream().anyMatch(Arrival::wasLent) ? Verdict.LENT : Verdict.OWNED;
      if (verdict == Verdict.LENT && subscriber.returnsItems() && !subscriber.isCutOff()) {
        subscriber.stop(new IllegalArgumentException(REFUSAL));
      }
    }
    passOn();
  }

  @GuardedBy("this")
  private void passOn() {
    List<Arrival<T>> arrivals = List.copyOf(heldBack);
    heldBack.clear();
    for (Arrival<T> arrival : arrivals) {
      if (verdict != Verdict.LENT || !arrival.isDoubtful) { // A lent part is not ours to discard.
        subscriber.acceptUnlessCancelled(arrival.item);
      }
    }
    Throwable error = heldBackError;
    heldBackError = null;
    if (error != null && subscriber.isCutOff()) {
      Log.afterCancel(error);
    } else if (error != null) {
      subscriber.end(error);
    }
  }
}
