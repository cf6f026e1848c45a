package dev.loopbridge.tck;

import dev.loopbridge.contract.Bridge;
import dev.loopbridge.contract.Form.AwaitForm;
import dev.loopbridge.contract.Source;
import dev.loopbridge.contract.Trait;
import org.reactivestreams.Publisher;
import org.reactivestreams.Subscriber;
import org.reactivestreams.Subscription;
import org.reactivestreams.tck.SubscriberWhiteboxVerification;
import org.testng.annotations.AfterMethod;
import org.testng.annotations.BeforeMethod;
import org.testng.annotations.Test;

/** Verifies the subscriber behind one way of awaiting, also while its task is being cancelled. */
public abstract class SubscriberWhiteboxTck extends SubscriberWhiteboxVerification<Integer> {
  private final AwaitForm form;
  private Awaiters awaiters;

  protected SubscriberWhiteboxTck(AwaitForm form) {
    super(Timeouts.environment());
    this.form = form;
  }

  @BeforeMethod
  public final void openLoop() {
    awaiters = new Awaiters();
  }

  @AfterMethod
  public final void closeLoop() {
    awaiters.close();
  }

  @Override
  public final Subscriber<Integer> createSubscriber(WhiteboxSubscriberProbe<Integer> probe) {
    Awaiters.Awaiter awaiter = awaiters.start(form);
    SubscriberPuppet puppet = new SubscriberPuppet() {
      @Override
      public void triggerRequest(long elements) {
        // Each of our subscribers requests in onSubscribe.
      }

      @Override
      public void signalCancel() {
        awaiter.task().cancel();
      }
    };
    return new Bridge.Forwarding(awaiter.subscriber()) {
      @Override
      public void onSubscribe(Subscription subscription) {
        super.onSubscribe(subscription);
        probe.registerOnSubscribe(puppet);
      }

      @Override
      public void onNext(Integer item) {
        super.onNext(item);
        probe.registerOnNext(item);
      }

      @Override
      public void onError(Throwable failure) {
        super.onError(failure);
        probe.registerOnError(failure);
      }

      @Override
      public void onComplete() {
        super.onComplete();
        probe.registerOnComplete();
      }
    };
  }

  @Override
  @Test
  public final void required_exerciseWhiteboxHappyPath() throws Throwable {
    needsTwoItems();
    super.required_exerciseWhiteboxHappyPath();
  }

  @Override
  @Test
  public final void required_spec308_requestMustRegisterGivenNumberElementsToBeProduced()
      throws Throwable {
    needsTwoItems();
    super.required_spec308_requestMustRegisterGivenNumberElementsToBeProduced();
  }

  private void needsTwoItems() {
    if (form.is(Trait.FIRST)) {
      notVerified("This sends two items, and awaitFirst asks for one and then cancels.");
    }
  }

  /** The TCK's own signals from another thread, and then races with itself in onSubscribe. */
  @Override
  public final Publisher<Integer> createHelperPublisher(long elements) {
    return Source.of((int) Math.min(elements, Integer.MAX_VALUE));
  }

  @Override
  public final Integer createElement(int element) {
    return element;
  }
}
