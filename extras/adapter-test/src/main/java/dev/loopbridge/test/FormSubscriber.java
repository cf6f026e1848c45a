package dev.loopbridge.test;

import dev.loopbridge.test.Trace.Act;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Subscriber;
import org.reactivestreams.Subscription;

/** Subscribes to a form, and records its signals until it is cancelled. */
final class FormSubscriber implements Subscriber<Object> {
  private static final Value NOTHING = Value.leaf("");

  private final Watcher watcher;
  private final Recorder recorder;
  private final int maxItems;
  private final AtomicInteger items = new AtomicInteger();
  // The form's signals write these, and the check's thread ends it with a cancel.
  private volatile @Nullable Subscription subscription;
  private volatile boolean ended;

  FormSubscriber(Watcher watcher, Recorder recorder, int maxItems) {
    this.watcher = watcher;
    this.recorder = recorder;
    this.maxItems = maxItems;
  }

  void subscribeTo(Form<?> form) {
    try {
      form.create(watcher).subscribe(this);
    } catch (Exception thrown) {
      end(Act.THROW, watcher.snapshot(thrown));
    }
  }

  @Override
  public void onSubscribe(Subscription given) {
    subscription = given;
    given.request(maxItems);
  }

  @Override
  public void onNext(Object item) {
    if (!ended) {
      items.incrementAndGet();
      recorder.onSignal(Act.EMIT, watcher.snapshot(item));
    }
  }

  @Override
  public void onError(Throwable error) {
    end(Act.FAIL, watcher.snapshot(error));
  }

  @Override
  public void onComplete() {
    end(items.get() == 0 ? Act.COMPLETE_EMPTY : Act.COMPLETE, NOTHING);
  }

  void cancel() {
    Subscription open = ended ? null : subscription;
    ended = true;
    if (open != null) {
      open.cancel();
    }
  }

  boolean hasEnded() {
    return ended;
  }

  /** Returns whether it has got all the items that it asked for. */
  boolean isFull() {
    return items.get() >= maxItems;
  }

  private void end(Act act, Value value) {
    if (!ended) {
      recorder.onSignal(act, value);
      ended = true;
    }
  }
}
