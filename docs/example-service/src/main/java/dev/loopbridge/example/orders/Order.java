package dev.loopbridge.example.orders;

/** A customer's order. */
public record Order(long id, String customer, long totalCents) {
  Order priced(long subtotalCents, int discountPercent) {
    return new Order(id, customer, subtotalCents * (100 - discountPercent) / 100);
  }
}
