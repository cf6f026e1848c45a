package dev.loopbridge.example.orders;

import org.springframework.util.Assert;

/** A product and how many of it a customer wants. */
public record Item(String sku, int quantity) {
  public Item {
    Assert.hasText(sku, "An item needs a sku");
    Assert.isTrue(quantity > 0, "An item needs a positive quantity");
  }

  long costAt(long unitCents) {
    return unitCents * quantity;
  }
}
