package dev.loopbridge.contract;

import static org.junit.jupiter.api.Assertions.assertFalse;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.ArgumentsProvider;
import org.junit.jupiter.params.support.ParameterDeclarations;

/** Supplies the arguments of an {@link OnEach} test. */
final class Combinations implements ArgumentsProvider, ExecutionCondition {
  @Override
  public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
    OnEach wanted = context.getRequiredTestMethod().getAnnotation(OnEach.class);
    return wanted.needsDiscardHook() && !bridgeOf(context).hasDiscardHook()
        ? ConditionEvaluationResult.disabled("The library has no discard hook")
        : ConditionEvaluationResult.enabled("The test applies to this bridge");
  }

  @Override
  public Stream<Arguments> provideArguments(
      ParameterDeclarations parameters, ExtensionContext context) {
    Bridge bridge = bridgeOf(context);
    Method test = context.getRequiredTestMethod();
    OnEach wanted = test.getAnnotation(OnEach.class);
    List<List<?>> columns = new ArrayList<>();
    for (Class<?> type : test.getParameterTypes()) {
      List<?> values = type.isEnum() ? List.of(type.getEnumConstants()) : bridge.all(type);
      assertFalse(values.isEmpty(), "The bridge describes no " + type.getSimpleName());
      columns.add(values);
    }
    columns.set(
        0, columns.get(0).stream().filter(value -> applies(wanted, value)).toList());
    assertFalse(
        columns.get(0).isEmpty(),
        "No form of this bridge has the traits that the test asks for. Correct the traits or the"
            + " forms, or set needsDiscardHook if that is what the library lacks.");
    return (wanted.crossed() ? product(columns) : sideBySide(columns))
        .map(row -> Arguments.of(row.stream().map(Combinations::named).toArray()));
  }

  private static Bridge bridgeOf(ExtensionContext context) {
    return ((BridgeFixture) context.getRequiredTestInstance()).bridge;
  }

  private static Stream<List<?>> product(List<List<?>> columns) {
    Stream<List<?>> rows = Stream.of(List.of());
    for (List<?> column : columns) {
      rows = rows.flatMap(row -> column.stream().map(value -> append(row, value)));
    }
    return rows;
  }

  /** Repeats the shorter columns until the longest has run out. */
  private static Stream<List<?>> sideBySide(List<List<?>> columns) {
    int longest = columns.stream().mapToInt(List::size).max().orElseThrow();
    return IntStream.range(0, longest)
        .mapToObj(
            i -> columns.stream().map(column -> column.get(i % column.size())).toList());
  }

  private static List<?> append(List<?> row, Object value) {
    return Stream.concat(row.stream(), Stream.of(value)).toList();
  }

  private static boolean applies(OnEach wanted, Object value) {
    return !(value instanceof Form form)
        || (Stream.of(wanted.with()).allMatch(form::is)
            && Stream.of(wanted.without()).noneMatch(form::is));
  }

  private static Object named(Object value) {
    return value instanceof Form form ? Named.of(form.name(), form) : value;
  }
}
