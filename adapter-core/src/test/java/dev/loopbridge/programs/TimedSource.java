package dev.loopbridge.programs;

import dev.loopbridge.EventLoop;
import dev.loopbridge.Handle;
import java.util.List;
import java.util.function.Supplier;
import org.reactivestreams.Publisher;
import org.reactivestreams.Subscriber;
import org.reactivestreams.Subscription;

/**
 * A source for one subscriber, on the time of the subscribing task's loop. It takes the node's time
 * for each signal, and notes a subscription that should not have been made, or have gone on.
 */
final class TimedSource implements Publisher<Integer>, Subscription {
  enum Manner {
    AT_ONCE,
    ON_TIME,
    /** Sends its next item even if it is cancelled meanwhile. */
    DESPITE_CANCEL,
    FAILING
  }

  private final Frame frame;
  private final Node node;
  private final Manner manner;
  private final Supplier<Integer> items;
  private final boolean owed;
  private final List<Canceller> yetToCancel;
  // The loop's alone.
  private int left;
  private boolean requested;
  private Subscriber<? super Integer> subscriber;
  private volatile Handle timer;
  private volatile boolean cancelled;

  /** Make it just before the call that subscribes. That must ask for all {@code count} at once. */
  TimedSource(Frame frame, Node node, Manner manner, int count, Supplier<Integer> items) {
    this.frame = frame;
    this.node = node;
    this.manner = manner;
    this.left = count;
    this.items = items;
    this.owed = frame.isOwed(frame.run().now());
    this.yetToCancel = frame.yetToCancel();
  }

  @Override
  public void subscribe(Subscriber<? super Integer> given) {
    if (owed) {
      frame.books().breach("subscribed unaware of a cancel: " + node.label());
    }
    subscriber = given;
    given.onSubscribe(this);
  }

  @Override
  public void request(long n) {
    if (!requested) {
      requested = true;
      next();
    }
  }

  private void next() {
    if (manner == Manner.AT_ONCE) {
      signal();
    } else {
      timer = EventLoop.current().callLater(node.time(), this::signal);
    }
  }

  private void signal() {
    long earlier = frame.run().now() - 1;
    if (!cancelled && yetToCancel.stream().anyMatch(at -> at.mustHaveCancelled(earlier))) {
      frame.books().breach("a source outlived a cancel: " + node.label());
    }
    if (left > 0) {
      left--;
      subscriber.onNext(items.get());
    }
    if (left > 0) {
      if (!cancelled) {
        next();
      }
    } else if (manner == Manner.FAILING) {
      subscriber.onError(frame.books().failure(node));
    } else {
      subscriber.onComplete();
    }
  }

  @Override
  public void cancel() {
    cancelled = true;
    Handle pending = timer;
    if (pending != null && manner != Manner.DESPITE_CANCEL) {
      pending.cancel();
    }
  }
}
