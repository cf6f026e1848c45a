package dev.loopbridge.lint;

import com.sun.source.util.TreePath;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Where a piece of code runs, judged by the method that it is passed to. */
enum Place {
  COROUTINE,
  /** In its caller, as the lambda of {@code List.forEach} does. */
  INLINE,
  /** In an operator, a subscriber or a discard hook. */
  OPERATOR,
  LOOP_CALLBACK,
  /** On the thread of a {@code toThread} call. */
  THREAD,
  /** In {@code MigrationCheck}, which calls its forms outside any coroutine. */
  MIGRATION_CHECK,
  /** A method, or a lambda that is stored or given to some other API. */
  UNKNOWN;

  private static final Set<String> INLINE_APIS = Set.of(
      "java.lang.Iterable",
      "java.util.Iterator",
      "java.util.Map",
      "java.util.Optional",
      "java.util.OptionalDouble",
      "java.util.OptionalInt",
      "java.util.OptionalLong",
      "java.util.stream.BaseStream",
      "java.util.stream.Collectors");

  /** Returns the place of the lambda or method reference at {@code function}. */
  static Place of(Program program, TreePath function, @Nullable Method passedTo) {
    Method implemented = program.implementedBy(function);
    if (Library.belongsToMigrationCheck(implemented)) {
      return MIGRATION_CHECK;
    }
    Place given = ofFunctionPassedTo(program, passedTo);
    if (given != THREAD && implemented != null && implemented.isDeclaredSuspending()) {
      return COROUTINE;
    }
    return given;
  }

  /** Returns where the method {@code passedTo} runs a plain function, such as a Runnable. */
  static Place ofFunctionPassedTo(Program program, @Nullable Method passedTo) {
    if (passedTo == null) {
      return UNKNOWN;
    }
    if (Library.declares(passedTo)) {
      return switch (passedTo.name()) {
        case "toThread" -> THREAD;
        case "zip" -> COROUTINE;
        case "forEach", "iterate" -> OPERATOR;
        default -> Library.takesCallback(passedTo) ? LOOP_CALLBACK : UNKNOWN;
      };
    }
    if (Library.belongsToMigrationCheck(passedTo)) {
      return MIGRATION_CHECK;
    }
    if (Reactive.declares(passedTo)) {
      return Reactive.callsFunctionAtAssembly(passedTo) ? INLINE : OPERATOR;
    }
    boolean inline = passedTo.owner().startsWith("java.")
        && program.isA(passedTo.ownerType().asType(), INLINE_APIS);
    return inline ? INLINE : UNKNOWN;
  }

  boolean forbidsSuspending() {
    return this == OPERATOR || this == LOOP_CALLBACK || this == THREAD || this == MIGRATION_CHECK;
  }
}
