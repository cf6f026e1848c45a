package dev.loopbridge.lint;

import com.sun.source.util.TreePath;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Where a piece of code runs, going by the call that it is passed to. */
enum Place {
  COROUTINE,
  /** In its caller, as the lambda of {@code List.forEach} does. */
  INLINE,
  /** In an operator, a subscriber or a discard hook. */
  OPERATOR,
  LOOP_CALLBACK,
  /** Under {@code toThread}. */
  THREAD,
  /** A method, or a lambda that is stored or given to some other API. */
  UNKNOWN;

  private static final Set<String> INLINE_TAKERS = Set.of(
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
  static Place of(Program program, TreePath function, @Nullable Method taker) {
    Place given = givenTo(program, taker);
    if (given != THREAD && implementsSuspending(program, function)) {
      return COROUTINE;
    }
    return given;
  }

  /** Returns where {@code taker} runs a function whose type does not say that it may suspend. */
  static Place givenTo(Program program, @Nullable Method taker) {
    if (taker == null) {
      return UNKNOWN;
    }
    if (Library.declares(taker)) {
      return switch (taker.name()) {
        case "toThread" -> THREAD;
        case "zip" -> COROUTINE;
        case "forEach", "iterate" -> OPERATOR;
        default -> Library.takesCallback(taker) ? LOOP_CALLBACK : UNKNOWN;
      };
    }
    if (Reactive.declares(taker)) {
      return Reactive.assembles(taker) ? INLINE : OPERATOR;
    }
    boolean inline =
        taker.owner().startsWith("java.") && program.isA(taker.ownerType().asType(), INLINE_TAKERS);
    return inline ? INLINE : UNKNOWN;
  }

  private static boolean implementsSuspending(Program program, TreePath function) {
    Method implemented = program.implementedBy(function);
    return implemented != null && implemented.isDeclaredSuspending();
  }

  boolean forbidsSuspending() {
    return this == OPERATOR || this == LOOP_CALLBACK || this == THREAD;
  }
}
