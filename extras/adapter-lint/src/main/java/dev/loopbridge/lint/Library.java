package dev.loopbridge.lint;

import static java.util.Map.entry;

import java.util.Map;
import java.util.Set;
import javax.lang.model.element.Element;
import org.jspecify.annotations.Nullable;

/** What the plugin knows of Loopbridge's API. LibraryTest fails on a method that is left out. */
final class Library {
  static final String ASYNC = "dev.loopbridge.Async";
  static final String CANCELLED_ERROR = "dev.loopbridge.CancelledError";
  private static final String REACTOR = "dev.loopbridge.reactor.ReactorBridge";
  private static final String RXJAVA = "dev.loopbridge.rxjava.RxBridge";
  static final String ITERATOR = "dev.loopbridge.AsyncIterator";
  private static final String QUEUE = "dev.loopbridge.sync.AsyncQueue";
  private static final String LOOP = "dev.loopbridge.EventLoop";
  private static final String FUTURE = "dev.loopbridge.Future";
  private static final String GROUP = "dev.loopbridge.TaskGroup";

  /** The types whose iteration suspends, though the JDK declares its methods. */
  static final Set<String> SEQUENCES = Set.of(ITERATOR, QUEUE);

  private static final Set<String> FACADES = Set.of(ASYNC, REACTOR, RXJAVA);
  private static final Set<String> MIGRATION_CHECK =
      Set.of("dev.loopbridge.test.Form", "dev.loopbridge.test.MigrationCheck");
  static final Set<String> SUSPENDING_ANNOTATION = Set.of("dev.loopbridge.spring.Suspending");

  // spotless:off
  private static final Set<String> SUSPENDING_FUNCTIONS = Set.of(
      "await", "awaitCompletion", "awaitFirst", "awaitLast", "awaitList", "awaitOptional",
      "awaitSingle", "forEach", "forEachConcurrent", "mapConcurrent", "race", "runTaskGroup",
      "runWithDeadline", "runWithin", "scope", "sleep", "taskGroup", "toThread", "uncancellable",
      "using", "waitFor", "waitUntil", "withDeadline", "withTimeout", "withTimeoutOrEmpty",
      "within", "zip");

  private static final Set<String> BUILDERS = Set.of(
      "mono", "flux", "single", "maybe", "completable", "flowable", "observable");

  private static final Set<String> ITERATOR_FACTORIES = Set.of(
      "iterate", "generate", "mapOrdered", "mapUnordered");

  private static final Set<String> RUNNING_IN_CALLERS_TASK = Set.of(
      "await", "forEach", "runTaskGroup", "runWithDeadline", "taskGroup", "uncancellable", "using",
      "waitFor", "withDeadline", "withTimeout", "withTimeoutOrEmpty");

  private static final Set<String> EXPECTING_SUSPENSION = Set.of(
      "createTask", "forEachConcurrent", "gather", "gatherSettled", "mapConcurrent", "mapOrdered",
      "mapUnordered", "race", "runWithDeadline", "runWithin", "scope", "shield", "uncancellable",
      "waitFor", "withDeadline", "withTimeout", "withTimeoutOrEmpty", "within", "zip");

  private static final Set<String> RECEIVING_ITEMS = Set.of(
      "await", "awaitFirst", "awaitLast", "awaitList", "awaitOptional", "awaitSingle", "forEach",
      "iterate", "toFuture", "using");

  private static final Set<String> STARTING_OWNED_WORK = Set.of(
      "createDaemonTask", "createTask", "ensureFuture", "gather", "toFuture");

  private static final Set<String> TAKING_CALLBACKS = Set.of(
      "addDoneCallback", "callAt", "callLater", "callSoon", "execute", "setExceptionHandler");
  // spotless:on

  private static final Map<String, Set<String>> SUSPENDING_METHODS = Map.ofEntries(
      entry(ASYNC, SUSPENDING_FUNCTIONS),
      entry(REACTOR, SUSPENDING_FUNCTIONS),
      entry(RXJAVA, SUSPENDING_FUNCTIONS),
      entry(FUTURE, Set.of("await")),
      entry(ITERATOR, Set.of("nextBatch")),
      entry(QUEUE, Set.of("join", "put", "take")),
      entry("dev.loopbridge.AsyncConsumer", Set.of("accept")),
      entry("dev.loopbridge.AsyncFunction", Set.of("apply")),
      entry("dev.loopbridge.Awaitable", Set.of("await")),
      entry("dev.loopbridge.Combiner2", Set.of("apply")),
      entry("dev.loopbridge.Combiner3", Set.of("apply")),
      entry("dev.loopbridge.Combiner4", Set.of("apply")),
      entry("dev.loopbridge.Coroutine.OfVoid", Set.of("await")),
      entry("dev.loopbridge.Output", Set.of("emit")),
      entry("dev.loopbridge.Producer", Set.of("produce")),
      entry("dev.loopbridge.TaskGroup.Body", Set.of("run")),
      entry("dev.loopbridge.TaskGroup.VoidBody", Set.of("run")),
      entry("dev.loopbridge.sync.AsyncBarrier", Set.of("await")),
      entry("dev.loopbridge.sync.AsyncCondition", Set.of("acquire", "await")),
      entry("dev.loopbridge.sync.AsyncEvent", Set.of("await")),
      entry("dev.loopbridge.sync.AsyncLock", Set.of("acquire")),
      entry("dev.loopbridge.sync.AsyncSemaphore", Set.of("acquire")));

  private static final Set<String> SEQUENCE_READS =
      Set.of("forEach", "forEachRemaining", "hasNext", "next");

  private Library() {}

  static boolean suspends(String owner, String name, int parameters) {
    if (owner.equals(QUEUE) && name.equals("poll")) {
      return parameters > 0;
    }
    return SUSPENDING_METHODS.getOrDefault(owner, Set.of()).contains(name);
  }

  static boolean isAnnotatedSuspending(Element element) {
    return Annotations.find(element, SUSPENDING_ANNOTATION) != null;
  }

  /** Returns whether {@code method} suspends when it is called on one of the {@link #SEQUENCES}. */
  static boolean readsSequence(Method method) {
    return SEQUENCE_READS.contains(method.name());
  }

  /** Returns whether {@code method} belongs to Async, a bridge, EventLoop, Future or TaskGroup. */
  static boolean declares(Method method) {
    String owner = method.owner();
    return FACADES.contains(owner)
        || owner.equals(LOOP)
        || owner.equals(FUTURE)
        || owner.equals(GROUP);
  }

  static boolean is(@Nullable Method method, String name) {
    return method != null && method.name().equals(name) && declares(method);
  }

  static boolean isUncancellable(String owner, String name) {
    return owner.equals(ASYNC) && name.equals("uncancellable");
  }

  static boolean isBuilder(Method method) {
    return BUILDERS.contains(method.name()) && declares(method);
  }

  /** Returns whether {@code method} returns an iterator that keeps work alive until it is closed. */
  static boolean opensIterator(Method method) {
    return ITERATOR_FACTORIES.contains(method.name()) && declares(method);
  }

  /** Returns whether {@code method} runs its lambda as a part of the caller's task. */
  static boolean runsLambdaInCallersTask(Method method) {
    return RUNNING_IN_CALLERS_TASK.contains(method.name()) && declares(method);
  }

  /** Returns whether {@code method} is pointless around a lambda that never waits. */
  static boolean expectsLambdaToSuspend(Method method) {
    return EXPECTING_SUSPENSION.contains(method.name()) && declares(method);
  }

  /** Returns whether {@code method} hands the items of its first argument to a coroutine. */
  static boolean receivesItems(Method method) {
    return RECEIVING_ITEMS.contains(method.name())
        && (method.owner().equals(REACTOR) || method.owner().equals(RXJAVA));
  }

  /** Returns whether {@code method} starts work whose unread failure fails the enclosing scope. */
  static boolean startsOwnedWork(Method method) {
    return STARTING_OWNED_WORK.contains(method.name()) && FACADES.contains(method.owner());
  }

  /** Matches the methods of {@code MigrationCheck}, and the one method of its {@code Form}. */
  static boolean belongsToMigrationCheck(@Nullable Method method) {
    return method != null && MIGRATION_CHECK.contains(method.owner());
  }

  static boolean isCombiner(@Nullable Method implemented) {
    return implemented != null && implemented.owner().startsWith("dev.loopbridge.Combiner");
  }

  static boolean takesCallback(Method method) {
    return TAKING_CALLBACKS.contains(method.name()) && declares(method);
  }
}
