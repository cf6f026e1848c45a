package dev.loopbridge.internal.streams;

import dev.loopbridge.internal.task.TaskState;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.reactivestreams.Subscription;

/** What is particular to one library when a task awaits its sources. */
public interface Connector {
  /** Subscribes {@code subscriber} to {@code source}, as the kind of subscriber the library wants. */
  <T> void connect(Publisher<? extends T> source, SourceSubscriber<T> subscriber);

  /** Returns whether {@code subscription} is the library's own, whose cancel needs no turn (§2.7). */
  boolean allowsCancelAtAnyTime(Subscription subscription);

  /** Returns whether the library passes a Context from a subscriber to its source. */
  boolean hasContext();

  /** Returns whether a cancelled source hands back a value that it was about to send. */
  boolean cancelsWithoutLoss();

  /** Returns whether the signal that ends a one-value await waits for the task to have resumed. */
  boolean signalsInStep();

  /** Returns the builder that {@code source} is, if it is one of ours and nothing has wrapped it. */
  <T> @Nullable Builder<T> builderOf(Publisher<? extends T> source);

  /** Returns the host that a builder would get if {@code caller} subscribed to it now. */
  Host hostFor(TaskState<?> caller);
}
