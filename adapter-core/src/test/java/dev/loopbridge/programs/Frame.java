package dev.loopbridge.programs;

import dev.loopbridge.CancelledError;
import dev.loopbridge.Coroutine;
import dev.loopbridge.Future;
import dev.loopbridge.programs.Canceller.Sort;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/**
 * Where a node runs: in which task, and inside which cancellers. It judges each cancel that comes,
 * and each that does not.
 *
 * @param scopes the bodies that must wait for this code, innermost last
 * @param holdsPermit whether taking a permit here could be a deadlock of the program's own making
 */
record Frame(
    Run run, Notes task, Canceller canceller, List<Canceller> scopes, boolean holdsPermit) {
  private static final long GRACE = Duration.ofSeconds(10).toNanos();

  /** What one task has been thrown. That task's alone. */
  static final class Notes {
    /** Those whose cancel the task may have seen, itself or before it was started. */
    private final Set<Canceller> seen = new HashSet<>();
    /** Those that have had their one cancel. */
    private final Set<Canceller> spent = new HashSet<>();

    private boolean wasThrown;
  }

  static Frame outermost(Run run) {
    return new Frame(run, new Notes(), null, List.of(), false);
  }

  Books books() {
    return run.books;
  }

  // ---- Frames inside this one

  Frame in(Sort sort) {
    return in(new Canceller(sort, canceller, task, () -> false));
  }

  Frame behind(BooleanSupplier barrier) {
    return in(new Canceller(Sort.BARRIER, canceller, task, barrier));
  }

  private Frame in(Canceller inner) {
    return new Frame(run, task, inner, scopes, holdsPermit);
  }

  /** For a task that is about to be started. It is spared the cancels that this one has seen. */
  Frame inNewTask() {
    Notes child = new Notes();
    child.seen.addAll(task.seen);
    return new Frame(run, child, canceller, scopes, holdsPermit);
  }

  /** For a task that ends with the body of its scope if a timeout cancels the block that began it. */
  Frame inAbandonableTask() {
    Frame own = inNewTask().in(Sort.OWNER);
    List<Canceller> around = binding();
    List<Canceller> timeouts = around.stream()
        .filter(at -> at.sort == Sort.PLAIN && !task.seen.contains(at))
        .toList();
    if (around.contains(scope())) {
      scope().atEnd.add(() -> {
        if (timeouts.stream().anyMatch(at -> at.mustHaveCancelled(run.now()))) {
          own.canceller.expectFrom(run.now());
        }
      });
    }
    return own;
  }

  /** Returns null in work that has no owner. */
  Canceller scope() {
    return scopes.isEmpty() ? null : scopes.get(scopes.size() - 1);
  }

  /** For a body that owns its work. */
  Frame inNewScope() {
    Frame inner = inNewTask().in(Sort.OWNER);
    List<Canceller> all =
        Stream.concat(scopes.stream(), Stream.of(inner.canceller)).toList();
    return new Frame(run, inner.task, inner.canceller, all, holdsPermit);
  }

  Frame unowned() {
    return new Frame(run, task, canceller, List.of(), holdsPermit);
  }

  Frame holdingPermit() {
    return new Frame(run, task, canceller, scopes, true);
  }

  // ---- Running

  void run(Node node) throws Exception {
    Object entry = run.enter(this, node);
    try {
      node.kind().action().run(this, node);
    } catch (CancelledError cancel) {
      if (suspects().isEmpty()) {
        books().breach("a cancel from nowhere: in " + node.label());
      }
      noteCancel();
      throw cancel;
    } finally {
      run.leave(entry);
    }
  }

  /** Runs {@code node}, and returns a new item: to be received, or else discarded by the library. */
  Integer produce(Node node) throws Exception {
    run(node);
    return item("the value of " + node.label());
  }

  /** As {@link #produce}, in a frame from {@link #inNewScope}. */
  Integer produceAsBody(Node node) throws Exception {
    try {
      return produce(node);
    } catch (Throwable thrown) {
      canceller.expectFrom(run.now());
      throw thrown;
    } finally {
      canceller.allow();
      canceller.atEnd.forEach(Runnable::run);
    }
  }

  Integer item(String what) {
    return books().open(what, !run.dialect.discards());
  }

  void receive(Object item) {
    books().close(item, "received");
  }

  /** Makes a call that nothing but a new cancel of this task ends with a {@code CancelledError}. */
  <T> T step(Node node, Coroutine<T> call) throws Exception {
    try {
      return call.await();
    } catch (CancelledError cancel) {
      if (!spendOne() && !(task.wasThrown && run.now() >= GRACE)) {
        books().breach("a cancel too many: in " + node.label());
      }
      noteCancel();
      throw cancel;
    }
  }

  /** As {@link #step}, for a call that always suspends, and so must throw a cancel that is due. */
  <T> T suspend(Node node, Coroutine<T> call) throws Exception {
    boolean owed = isOwed(run.now());
    T value = step(node, call);
    // Another loop may be cancelling at this very moment, so only earlier ones count.
    if (owed || isOwed(run.now() - 1)) {
      books().breach("a missed cancel: in " + node.label());
    }
    return value;
  }

  /** One that failed earlier may have failed its scope for being unread, and still throws here. */
  <T> T await(Future<T> future) throws Exception {
    boolean late = future.isDone() && scope() != null && scope().hasOwnCause(run.now());
    try {
      return future.await();
    } catch (Exception failure) {
      if (late) {
        books().noteLateRead(failure);
      }
      throw failure;
    }
  }

  // ---- Cancels

  /** Returns whether a cancel has certainly come by {@code time} that this task has not seen. */
  boolean isOwed(long time) {
    return binding().stream().anyMatch(at -> at.mustHaveCancelled(time) && !task.seen.contains(at));
  }

  /** Returns those whose cancel is yet to come, and must then take what is started now. */
  List<Canceller> yetToCancel() {
    return binding().stream().filter(at -> !at.mayHaveCancelled(run.now())).toList();
  }

  private List<Canceller> binding() {
    List<Canceller> found = new ArrayList<>();
    for (Canceller at = canceller; at != null && at.sort != Sort.BARRIER; at = at.outer) {
      if (at.sort.reachesAllTasks() || at.task == task) {
        found.add(at);
      }
    }
    return found;
  }

  private List<Canceller> suspects() {
    List<Canceller> found = new ArrayList<>();
    for (Canceller at = canceller; at != null && !at.blocks(); at = at.outer) {
      if (at.mayHaveCancelled(run.now())) {
        found.add(at);
      }
    }
    return found;
  }

  private boolean spendOne() {
    return suspects().stream().anyMatch(task.spent::add);
  }

  void noteCancel() {
    task.wasThrown = true;
    task.seen.addAll(suspects());
  }

  /** As in asyncio, a task that is awaited takes a plain cancel in its waiter's place. */
  void notePassedOn() {
    suspects().stream().filter(at -> at.sort == Sort.PLAIN).forEach(task.seen::add);
  }

  /** As in asyncio, a group that fails has the plain cancels of others thrown again. */
  void noteRenewed() {
    task.spent.removeIf(at -> at.sort == Sort.PLAIN || at.sort == Sort.SIBLING);
  }
}
