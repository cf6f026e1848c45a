package dev.loopbridge.traces;

import com.google.gson.JsonArray;
import java.time.Duration;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One {@code [op, arguments...]} of a scenario. The first argument has the index 1. */
record Form(JsonArray json) {
  private static final int NO_LIMIT = -1;

  String op() {
    return text(0);
  }

  boolean isText(int index) {
    return json.get(index).isJsonPrimitive();
  }

  String text(int index) {
    return json.get(index).getAsString();
  }

  int number(int index) {
    return json.get(index).getAsInt();
  }

  Duration millis(int index) {
    return Duration.ofMillis(number(index));
  }

  @Nullable
  Duration limit(int index) {
    return number(index) == NO_LIMIT ? null : millis(index);
  }

  Form form(int index) {
    return new Form(json.get(index).getAsJsonArray());
  }

  /** Reads each argument from {@code first} on. */
  <T> List<T> rest(int first, IntFunction<T> reader) {
    return IntStream.range(first, json.size()).mapToObj(reader).toList();
  }
}
