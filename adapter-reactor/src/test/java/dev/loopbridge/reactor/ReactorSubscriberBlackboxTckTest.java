package dev.loopbridge.reactor;

import dev.loopbridge.contract.Form.AwaitForm;
import dev.loopbridge.tck.Awaiters;
import dev.loopbridge.tck.SubscriberBlackboxTck;
import org.testng.annotations.DataProvider;
import org.testng.annotations.Factory;

public class ReactorSubscriberBlackboxTckTest extends SubscriberBlackboxTck {
  @Factory(dataProvider = "forms")
  public ReactorSubscriberBlackboxTckTest(String name, AwaitForm form) {
    super(form);
  }

  @DataProvider
  public static Object[][] forms() {
    return Awaiters.formsOf(new ReactorForms());
  }
}
