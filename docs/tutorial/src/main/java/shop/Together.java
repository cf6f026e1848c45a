package shop;

import static dev.loopbridge.Async.*;
import static shop.Hello.priceOf;

import java.time.Duration;
import java.util.concurrent.TimeoutException;

public class Together {
  public static void main(String[] args) throws Exception {
    run(() -> {
      var prices = await(gather(() -> priceOf("dishwasher"), () -> priceOf("pan")));
      System.out.println("prices: " + prices);
      try {
        waitFor(() -> priceOf("dishwasher"), Duration.ofMillis(200));
      } catch (TimeoutException e) {
        System.out.println("too slow");
      }
    });
  }
}
