package dev.loopbridge.lint;

import com.sun.source.util.TreePath;
import java.util.Set;

/** Finds a blocking wait for a publisher, in code that runs on an event loop. */
final class BlockingCall implements Rule {
  private static final Fault IN_COROUTINE = Fault.certain(
      "%s blocks the event loop of the coroutine that runs it, and no cancel or timeout can end the"
          + " wait. Use %s instead, or move the call into toThread(...).");
  private static final Fault IN_CALLBACK = Fault.certain(
      "%s blocks the event loop that runs this callback. Start a task with createTask(...), and use"
          + " %s in it.");

  private static final Set<String> FUTURE_WAITS = Set.of("get", "join");
  private static final Set<String> TO_FUTURE =
      Set.of("toCompletionStage", "toFuture", "firstOrErrorStage", "lastOrErrorStage");

  private final Program program;

  BlockingCall(Program program) {
    this.program = program;
  }

  @Override
  public void check(Outline outline, Findings findings) {
    for (Call call : outline.calls) {
      Method method = call.method();
      if (Reactive.blocks(method) || waitsForPublishersFuture(call)) {
        Body body = call.body();
        Fault fault = body.place == Place.LOOP_CALLBACK ? IN_CALLBACK : IN_COROUTINE;
        if (!isBlockingViewReadElsewhere(call)) {
          findings.reportIf(
              body.behaviour.onLoop(), call.path(), fault, method, matchingAwait(method));
        }
      }
    }
  }

  /** Matches {@code mono.toFuture().get()}. Any other future may be done already, and not block. */
  private boolean waitsForPublishersFuture(Call call) {
    if (!FUTURE_WAITS.contains(call.method().name())
        || !call.method().owner().startsWith("java.util.concurrent.")) {
      return false;
    }
    TreePath future = Syntax.receiver(call.path());
    Method source = program.method(future);
    if (future != null && source != null && source.name().equals("toCompletableFuture")) {
      source = program.method(Syntax.receiver(future));
    }
    return source != null && TO_FUTURE.contains(source.name()) && Reactive.declares(source);
  }

  /** {@code toIterable()} and its kin block only their reader, which may be in {@code toThread}. */
  private static boolean isBlockingViewReadElsewhere(Call call) {
    return returnsBlockingView(call.method())
        && Syntax.callOn(call.path()) == null
        && !Syntax.isLoop(Syntax.parent(Syntax.widen(call.path())));
  }

  private static boolean returnsBlockingView(Method method) {
    return method.returns().equals("java.lang.Iterable")
        || method.returns().equals("java.util.stream.Stream");
  }

  private static String matchingAwait(Method method) {
    if (returnsBlockingView(method)) {
      return "iterate(...)";
    }
    return switch (method.name()) {
      case "blockFirst", "blockingFirst" -> "awaitFirst(...)";
      case "blockLast", "blockingLast" -> "awaitLast(...)";
      case "blockOptional" -> "awaitOptional(...)";
      case "blockingSingle" -> "awaitSingle(...)";
      case "blockingForEach", "blockingSubscribe" ->
        Reactive.isSingleValued(method.owner()) ? "await(...)" : "forEach(...)";
      default -> "await(...)";
    };
  }
}
