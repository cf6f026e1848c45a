package dev.loopbridge.example.pricing;

/** What one unit of a product costs. */
public record Price(String sku, long cents) {}
