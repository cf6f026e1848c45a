package dev.loopbridge.test;

import static java.util.Objects.requireNonNull;

import dev.loopbridge.test.Trace.Site;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The faults of one run: none, one or two. */
record Scenario(List<Injection> injections) {
  static final Scenario NO_FAULT = new Scenario(List.of());

  /** Makes the error of a call. */
  interface Failure {
    Throwable of(String call);
  }

  /** Which calls a fault strikes. */
  enum Reach {
    ONE_CALL,
    /** Also each later call with the same arguments. */
    RETRIES,
    /** Also each later call of the method. */
    METHOD
  }

  /**
   * One fault, and the first call that it strikes.
   *
   * @param failure null unless the fault is an error
   * @param afterItems how many items the call gives first
   */
  record Injection(
      Site target, Fault fault, @Nullable Failure failure, int afterItems, Reach reach) {
    Throwable newError() {
      return requireNonNull(failure).of(target.request().name());
    }

    boolean strikes(Request request, int ordinal) {
      boolean isReached = switch (reach) {
        case ONE_CALL -> false;
        case RETRIES -> request.shape().equals(target.request().shape());
        case METHOD -> true;
      };
      return request.name().equals(target.request().name())
          && (ordinal == target.ordinal() || (ordinal > target.ordinal() && isReached));
    }
  }

  Injection last() {
    return injections.get(injections.size() - 1);
  }

  Scenario then(Injection next) {
    return new Scenario(Stream.concat(injections.stream(), Stream.of(next)).toList());
  }

  /** Returns this with the last fault striking more calls. */
  Scenario reaching(Reach reach) {
    Injection last = last();
    return new Scenario(injections.subList(0, injections.size() - 1))
        .then(new Injection(last.target(), last.fault(), last.failure(), last.afterItems(), reach));
  }

  boolean has(Fault fault) {
    return injections.stream().anyMatch(injection -> injection.fault() == fault);
  }

  @Nullable
  Injection injectionFor(Request request, int ordinal) {
    return injections.stream()
        .filter(injection -> injection.strikes(request, ordinal))
        .findFirst()
        .orElse(null);
  }
}
