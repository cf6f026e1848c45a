package dev.loopbridge.test;

import static java.util.Objects.requireNonNull;

import dev.loopbridge.test.Scenario.Injection;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Subscriber;
import org.reactivestreams.Subscription;

/** One subscription of a form to something watched. Only the check's thread signals its reader. */
final class Call implements Subscription {
  final Request request;
  final SourceType<?> type;
  /** When it was made. */
  final long time;

  private final Answer.Fake fake;
  private final Subscriber<? super Object> reader;
  private final Recorder recorder;
  private final AtomicBoolean open = new AtomicBoolean(true);
  private final AtomicLong demand = new AtomicLong();

  // The check's thread writes these.
  /** Null until the fake is asked. */
  private volatile @Nullable Answer answer;
  /** The fault that is yet to strike, or that keeps this call silent. */
  private @Nullable Injection injection;

  private volatile boolean faulted;
  private int itemsGiven;
  private boolean slow;

  Call(
      Request request,
      SourceType<?> type,
      Answer.Fake fake,
      Subscriber<? super Object> reader,
      Recorder recorder) {
    this.request = request;
    this.type = type;
    this.fake = fake;
    this.reader = reader;
    this.recorder = recorder;
    this.time = recorder.now();
  }

  @Override
  public void request(long n) {
    demand.accumulateAndGet(n, (sum, more) -> sum + more < 0 ? Long.MAX_VALUE : sum + more);
  }

  @Override
  public void cancel() {
    if (open.getAndSet(false)) {
      // Whether a stream has ended before its cancel depends on how far its reader reads ahead.
      if (faulted || !type.isStream()) {
        recorder.onCancel(this);
      }
      cancelFake();
    }
  }

  void cancelFake() {
    Answer asked = answer;
    if (asked != null) {
      asked.cancel();
    }
  }

  boolean isOpen() {
    return open.get();
  }

  @Nullable
  Answer answer() {
    return answer;
  }

  void inject(@Nullable Injection fault) {
    injection = fault;
    faulted = fault != null;
  }

  /** Returns the fault that stands before this call's next signal, if there is one. */
  @Nullable
  Fault dueFault() {
    Injection fault = injection;
    return fault != null && fault.afterItems() == itemsGiven ? fault.fault() : null;
  }

  /** Carries out the fault that is due, except for the subscriber's part in a cancel. */
  void strike() {
    Injection fault = requireNonNull(injection);
    injection = null;
    if (fault.fault() != Fault.CANCEL) {
      end(fault.fault() == Fault.ERROR ? fault.newError() : null);
    }
  }

  Answer ask(Libraries libraries, int maxItems) {
    Answer asked = new Answer(maxItems);
    answer = asked;
    asked.ask(fake, libraries, reader);
    return asked;
  }

  /** Notes that the fake has set a timer for its answer. */
  void markSlow() {
    slow = true;
  }

  boolean isSlow() {
    return slow;
  }

  /** Returns whether {@link #give} has something to give. */
  boolean hasSignal() {
    Answer asked = answer;
    if (asked == null || !isOpen()) {
      return false;
    }
    boolean ended = asked.hasEnded();
    return asked.items.isEmpty() ? ended : demand.get() > 0 && (ended || type.isStream());
  }

  boolean isAboutToFail() {
    Answer asked = answer;
    return dueFault() != null
        ? dueFault() == Fault.ERROR
        : asked != null && asked.items.isEmpty() && asked.error() != null;
  }

  /** Gives a stream's next signal, or the whole answer to a one-value call. */
  void give() {
    Answer asked = requireNonNull(answer);
    Object item = asked.items.poll();
    if (item == null) {
      end(asked.error());
    } else if (type.isStream()) {
      itemsGiven++;
      demand.updateAndGet(left -> left == Long.MAX_VALUE ? left : left - 1);
      reader.onNext(item);
    } else if (open.getAndSet(false)) {
      reader.onNext(item);
      signalEnd(asked.error());
    }
  }

  /** Fails the call with {@code error}, or else completes it. */
  void end(@Nullable Throwable error) {
    if (open.getAndSet(false)) {
      cancelFake();
      signalEnd(error);
    }
  }

  private void signalEnd(@Nullable Throwable error) {
    if (error == null) {
      reader.onComplete();
    } else {
      reader.onError(error);
    }
  }
}
