package dev.loopbridge.tck;

import dev.loopbridge.contract.Bridge;
import dev.loopbridge.contract.Journal;
import java.lang.ref.WeakReference;
import java.util.Optional;
import org.reactivestreams.Publisher;
import org.reactivestreams.Subscriber;
import org.reactivestreams.Subscription;
import org.reactivestreams.tck.PublisherVerification;
import org.testng.annotations.AfterMethod;

/**
 * Verifies one publisher. The TCK's subscriber is dressed as the library's own, as both libraries
 * would otherwise wrap it in a guard that enforces some of the rules for us.
 */
public abstract class PublisherTck extends PublisherVerification<Integer> {
  // How long a cancelled body has to end, before the TCK looks for its subscriber's collection.
  private static final long UNWIND_MILLIS = 500;

  private final Bridge bridge;
  private final Specimen specimen;
  // Weak, because of §3.13. A subscription whose body is live is not collected.
  private final Journal<WeakReference<Subscription>> subscriptions = new Journal<>();

  protected PublisherTck(Bridge bridge, Specimen specimen) {
    super(Timeouts.environment(), UNWIND_MILLIS);
    this.bridge = bridge;
    this.specimen = specimen;
  }

  @Override
  public final Publisher<Integer> createPublisher(long elements) {
    return unguarded(specimen.ofLength().apply(elements));
  }

  @Override
  public final Publisher<Integer> createFailedPublisher() {
    return unguarded(specimen.failing().get());
  }

  @Override
  public final long maxElementsFromPublisher() {
    return specimen.maxItems();
  }

  /** The TCK leaves subscriptions open, and their bodies would outlive the test. */
  @AfterMethod
  public final void cancelSubscriptions() {
    for (WeakReference<Subscription> reference : subscriptions.entries()) {
      Optional.ofNullable(reference.get()).ifPresent(Subscription::cancel);
    }
  }

  private Publisher<Integer> unguarded(Publisher<Integer> publisher) {
    return subscriber -> {
      if (subscriber == null) {
        publisher.subscribe(null); // §1.9 is the publisher's to enforce.
      } else {
        bridge.subscribe(publisher, new Relay(subscriber), item -> {});
      }
    };
  }

  /** Stands between the publisher and the TCK's subscriber, and changes no signal. */
  private final class Relay extends Bridge.Forwarding implements Subscription {
    private final Journal<Throwable> errors = new Journal<>();
    private volatile Subscription upstream;

    @SuppressWarnings("unchecked") // It only takes items.
    Relay(Subscriber<? super Integer> subscriber) {
      super((Subscriber<Integer>) subscriber);
    }

    @Override
    public void onSubscribe(Subscription subscription) {
      subscriptions.add(new WeakReference<>(subscription));
      upstream = subscription;
      super.onSubscribe(this);
    }

    @Override
    public void onError(Throwable failure) {
      super.onError(failure);
      errors.add(failure);
    }

    @Override
    public void request(long n) {
      upstream.request(n);
      if (n <= 0) {
        // The TCK looks for this error after one poll interval, and not again.
        errors.blockUntil("the error of §3.9", all -> !all.isEmpty());
      }
    }

    @Override
    public void cancel() {
      upstream.cancel();
    }
  }
}
