package dev.loopbridge.example.pricing;

import java.util.List;

/** One page of the price list. The first has number 0. */
public record PricePage(int number, List<Price> prices, boolean last) {}
