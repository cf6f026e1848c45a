package dev.loopbridge.tck;

import dev.loopbridge.contract.Form.AwaitForm;
import dev.loopbridge.contract.Source;
import org.reactivestreams.Publisher;
import org.reactivestreams.Subscriber;
import org.reactivestreams.tck.SubscriberBlackboxVerification;
import org.testng.annotations.AfterMethod;
import org.testng.annotations.BeforeMethod;

/** Verifies, from outside, the subscriber behind one way of awaiting. */
public abstract class SubscriberBlackboxTck extends SubscriberBlackboxVerification<Integer> {
  private final AwaitForm form;
  private Awaiters awaiters;

  protected SubscriberBlackboxTck(AwaitForm form) {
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
  public final Subscriber<Integer> createSubscriber() {
    return awaiters.start(form).subscriber();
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
