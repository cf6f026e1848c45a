package dev.loopbridge.rxjava;

import dev.loopbridge.contract.Form.AwaitForm;
import dev.loopbridge.tck.Awaiters;
import dev.loopbridge.tck.SubscriberWhiteboxTck;
import org.testng.annotations.DataProvider;
import org.testng.annotations.Factory;

public class RxSubscriberWhiteboxTckTest extends SubscriberWhiteboxTck {
  @Factory(dataProvider = "forms")
  public RxSubscriberWhiteboxTckTest(String name, AwaitForm form) {
    super(form);
  }

  @DataProvider
  public static Object[][] forms() {
    return Awaiters.formsOf(new RxForms());
  }
}
