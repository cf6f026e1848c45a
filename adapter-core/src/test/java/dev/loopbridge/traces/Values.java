package dev.loopbridge.traces;

import static java.util.stream.Collectors.joining;

import dev.loopbridge.CancelledError;
import dev.loopbridge.Future;
import dev.loopbridge.Outcome;
import java.util.List;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** The errors of the scenario language, and its way of writing values. */
final class Values {
  private Values() {}

  static final class NamedError extends Exception {
    private static final long serialVersionUID = 1;

    NamedError(String name) {
      super(name);
    }
  }

  static Throwable newError(String name) {
    return switch (name) {
      case "Cancelled" -> new CancelledError();
      case "Timeout" -> new TimeoutException();
      default -> new NamedError(name);
    };
  }

  /** Never returns; the result type lets it stand where a value is expected. */
  static Object raise(Throwable error) throws Exception {
    if (error instanceof Error unchecked) {
      throw unchecked;
    }
    throw (Exception) error;
  }

  static boolean isOfKind(Throwable error, String kind) {
    return switch (kind) {
      case "cancelled" -> error instanceof CancelledError;
      case "timeout" -> error instanceof TimeoutException;
      case "error" -> error instanceof Exception;
      case "any" -> true;
      default -> throw new AssertionError("Unknown kind of error: " + kind);
    };
  }

  /** An error that the language lacks is described in full, and so matches no trace. */
  static String nameOf(Throwable error) {
    if (error instanceof CancelledError) {
      return "Cancelled";
    } else if (error instanceof TimeoutException) {
      return "Timeout";
    } else if (error instanceof IllegalStateException) {
      return "InvalidState";
    }
    return error instanceof NamedError ? error.getMessage() : error.toString();
  }

  static String textOf(@Nullable Object value) {
    if (value instanceof Throwable error) {
      return "error:" + nameOf(error);
    } else if (value instanceof Outcome.Failure<?> failure) {
      return textOf(failure.error());
    } else if (value instanceof Outcome.Success<?> success) {
      return textOf(success.value());
    } else if (value instanceof List<?> list) {
      return list.stream().map(Values::textOf).collect(joining(",", "[", "]"));
    }
    return value == null ? "" : value.toString();
  }

  static String stateOf(Future<?> future) {
    if (!future.isDone()) {
      return "pending";
    } else if (future.isCancelled()) {
      return "cancelled";
    }
    Outcome<?> outcome = future.outcome();
    return (outcome instanceof Outcome.Success ? "result:" : "") + textOf(outcome);
  }
}
