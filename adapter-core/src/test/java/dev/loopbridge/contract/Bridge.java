package dev.loopbridge.contract;

import dev.loopbridge.contract.Form.SourceKind;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.reactivestreams.Publisher;
import org.reactivestreams.Subscriber;
import org.reactivestreams.Subscription;

/** All that the shared tests know of one bridge and of its reactive library. */
public interface Bridge {
  /** The bridge's one public class. */
  Class<?> facade();

  /** Its methods, and the library's sources for which it may have a fast path. */
  List<Form> forms();

  /** One valid argument for each of the library's types that the facade takes. */
  List<Object> sampleArguments();

  /**
   * Subscribes as the library's own operators do, so that no protective wrapper hides a fault. If
   * the library has discard hooks, {@code onDiscard} becomes the subscriber's.
   */
  void subscribe(
      Publisher<Integer> publisher, Subscriber<Integer> subscriber, Consumer<Integer> onDiscard);

  /** Whether a subscriber can give the library a hook for the items that are dropped. */
  boolean hasDiscardHook();

  /** Sends the library's undeliverable errors to {@code handler}, until the result is closed. */
  AutoCloseable captureErrors(Consumer<Throwable> handler);

  /** Makes the library's time scheduler virtual, until the result is closed. */
  VirtualClock virtualClock();

  /** Returns the forms of one type, the derived ones included. */
  default <F> List<F> all(Class<F> type) {
    return Stream.concat(Stream.of(Timing.values()).map(SourceKind::of), forms().stream())
        .flatMap(form -> Stream.concat(Stream.of(form), form.derived().stream()))
        .filter(type::isInstance)
        .map(type::cast)
        .toList();
  }

  /** The library's virtual time scheduler. */
  interface VirtualClock extends AutoCloseable {
    void advance(Duration duration);

    /** A source that uses the library's own timer to send the item 1 after {@code delay}. */
    Publisher<Integer> timer(Duration delay);

    @Override
    void close();
  }

  /** Passes each signal on. A subclass adds the interface that its library trusts. */
  abstract class Forwarding implements Subscriber<Integer> {
    private final Subscriber<Integer> actual;

    protected Forwarding(Subscriber<Integer> actual) {
      this.actual = actual;
    }

    @Override
    public void onSubscribe(Subscription subscription) {
      actual.onSubscribe(subscription);
    }

    @Override
    public void onNext(Integer item) {
      actual.onNext(item);
    }

    @Override
    public void onError(Throwable failure) {
      actual.onError(failure);
    }

    @Override
    public void onComplete() {
      actual.onComplete();
    }
  }
}
