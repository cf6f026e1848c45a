package dev.loopbridge.example.orders;

/** A row of the catalogue. */
record Product(String sku, String name, int grams) {}
