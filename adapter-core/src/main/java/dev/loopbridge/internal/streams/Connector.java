package dev.loopbridge.internal.streams;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.reactivestreams.Subscriber;

/** How a bridge subscribes: each library wants its own kind of subscriber. */
public interface Connector {
  /**
   * Subscribes {@code inlet} to {@code source}, on behalf of a task with that environment. Operators
   * that discard items should use {@code onDiscard}, if it is given.
   */
  <T> void connect(
      Publisher<? extends T> source,
      Subscriber<T> inlet,
      @Nullable Environment environment,
      @Nullable Consumer<? super T> onDiscard);
}
