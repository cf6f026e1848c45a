package dev.loopbridge.benchmarks;

import static java.util.Objects.requireNonNull;

import io.reactivex.rxjava3.core.Flowable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Where every contender puts its values. One thread at a time may use it. */
public final class Sum {
  private int count;
  private long total;

  static Sum of(Flux<Integer> values) {
    return requireNonNull(values.collect(Sum::new, Sum::add).block());
  }

  static Sum of(Flowable<Integer> values) {
    return values.collect(Sum::new, Sum::add).blockingGet();
  }

  static Sum of(Mono<Sum> sum) {
    return requireNonNull(sum.block());
  }

  void add(int value) {
    count++;
    total += value;
  }

  /** Fails unless this is the sum of {@code size} values: {@code first}, then {@code step} apart. */
  void check(int size, int first, int step) {
    long expected = (long) size * first + (long) size * (size - 1) / 2 * step;
    if (count != size || total != expected) {
      throw new IllegalStateException(
          "Expected %d values that add up to %d, but got %d that add up to %d"
              .formatted(size, expected, count, total));
    }
  }
}
