package dev.loopbridge.example.orders;

import dev.loopbridge.example.pricing.Price;

/** What a product page shows. */
public record Offer(String name, long cents, int stock, long shippingCents) {
  static Offer of(Product product, Price price, int stock, long shippingCents) {
    return new Offer(product.name(), price.cents(), stock, shippingCents);
  }
}
