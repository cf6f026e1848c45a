package shop;

import static dev.loopbridge.Async.*;

import dev.loopbridge.Task;
import java.time.Duration;

public class Hello {
  public static void main(String[] args) throws Exception {
    run(() -> {
      Task<Integer> dishwasher = createTask(() -> priceOf("dishwasher"));
      int pan = priceOf("pan");
      System.out.println("total: " + (pan + await(dishwasher)));
    });
  }

  static int priceOf(String product) {
    System.out.println("asking for " + product);
    sleep(Duration.ofMillis(100L * product.length())); // A slow service.
    return product.length();
  }
}
