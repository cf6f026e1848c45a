package dev.loopbridge;

import static java.util.Objects.requireNonNull;

import dev.loopbridge.internal.scheduler.Headroom;
import dev.loopbridge.internal.scheduler.RunOn;
import dev.loopbridge.internal.scheduler.Unchecked;
import dev.loopbridge.internal.task.Block;
import dev.loopbridge.internal.task.Cancel;
import dev.loopbridge.internal.task.Discards;
import dev.loopbridge.internal.task.Environment;
import dev.loopbridge.internal.task.Signal;
import dev.loopbridge.internal.task.TaskState;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Tasks that end before their block does: asyncio's {@code TaskGroup}. Get one from {@link
 * Async#taskGroup}.
 *
 * <p>When a child or the body fails, the rest is cancelled and awaited. The block then throws the
 * first of the children's failures, or else the body's, with the others suppressed. A child that is
 * cancelled has not failed.
 *
 * <p>If an owner cancels the group and a child then fails, the group throws the cancel and reports
 * the failure.
 *
 * <pre>{@code
 * runTaskGroup(group -> {
 *   group.createDaemonTask(() -> renewLeaseForEver());
 *   for (Shard shard : shards) {
 *     group.createTask(() -> await(shard.rebuild()));
 *   }
 * });
 * }</pre>
 */
public final class TaskGroup {
  /**
   * A block that starts tasks in a group.
   *
   * @param <T> the result
   */
  @FunctionalInterface
  public interface Body<T extends @Nullable Object> {
    /** Runs the block. */
    T run(TaskGroup group) throws Exception;
  }

  /** A block that starts tasks in a group, and has no result. */
  @FunctionalInterface
  public interface VoidBody {
    /** Runs the block. */
    void run(TaskGroup group) throws Exception;
  }

  private enum ChildKind {
    ORDINARY,
    DAEMON,
    /** The group has cancelled it, and will not cut its clean-up short by doing so again. */
    CANCELLED
  }

  private final TaskState<?> parent;
  private final Block block;

  // Baton holder only.
  private final Map<TaskState<?>, ChildKind> children = new LinkedHashMap<>();
  private final List<Throwable> failures = new ArrayList<>();
  private @Nullable Signal lastChildDone;
  private int daemons;
  private boolean bodyEnded;
  private boolean cancelled;
  private boolean aborting;
  /** Whether the abort stopped a child or the body before its end. Daemons do not count. */
  private boolean leftWorkUnfinished;

  private TaskGroup(TaskState<?> parent) {
    this.parent = parent;
    this.block = Block.open(parent);
  }

  /**
   * Starts {@code body} as a child of this group.
   *
   * @throws IllegalStateException if the group has finished or is shutting down
   */
  public <T extends @Nullable Object> Task<T> createTask(Coroutine<T> body) {
    return start(null, requireNonNull(body, "body"), ChildKind.ORDINARY);
  }

  /** As {@link #createTask(Coroutine)}, for a body with no result. */
  public Task<@Nullable Void> createTask(Coroutine.OfVoid body) {
    return createTask(requireNonNull(body, "body").asCoroutine());
  }

  /** As {@link #createTask(Coroutine)}, with a name for task dumps. */
  public <T extends @Nullable Object> Task<T> createTask(String name, Coroutine<T> body) {
    return start(requireNonNull(name, "name"), requireNonNull(body, "body"), ChildKind.ORDINARY);
  }

  /** As {@link #createTask(String, Coroutine)}, for a body with no result. */
  public Task<@Nullable Void> createTask(String name, Coroutine.OfVoid body) {
    return createTask(name, requireNonNull(body, "body").asCoroutine());
  }

  /**
   * Starts a child, such as a heartbeat, that is cancelled once the block's body and all other
   * children but daemons have ended. Its failure is the group's, as any child's is.
   */
  public Task<@Nullable Void> createDaemonTask(Coroutine.OfVoid body) {
    return start(null, requireNonNull(body, "body").asCoroutine(), ChildKind.DAEMON);
  }

  /** As {@link #createDaemonTask(Coroutine.OfVoid)}, with a name for task dumps. */
  public Task<@Nullable Void> createDaemonTask(String name, Coroutine.OfVoid body) {
    requireNonNull(name, "name");
    return start(name, requireNonNull(body, "body").asCoroutine(), ChildKind.DAEMON);
  }

  /**
   * Cancels the children, and any that are added later before they start. The body runs on, and the
   * block returns normally once all have ended, unless one fails. Any thread may call this.
   */
  public void cancel() {
    Headroom.ensure();
    parent.loop.runOrSubmit(RunOn.LOOP_THREAD, () -> {
      if (!cancelled) {
        cancelled = true;
        cancelChildren();
      }
    });
  }

  private <T extends @Nullable Object> Task<T> start(
      @Nullable String name, Coroutine<T> body, ChildKind kind) {
    Headroom.ensure();
    if (!parent.loop.isHeld()) {
      throw new IllegalStateException("A task group takes tasks only from the loop of its block."
          + " From elsewhere, call createTask in loop.callSoon(...).");
    }
    if (aborting || (bodyEnded && children.isEmpty())) {
      throw new IllegalStateException("This task group has finished or is shutting down, and takes"
          + " no more tasks. Start them before its block ends, or open another group.");
    }
    Task<T> task = Caller.of(parent).prepare(name, body);
    TaskState<T> child = task.task();
    child.startIn(block);
    children.put(child, kind);
    daemons += kind == ChildKind.DAEMON ? 1 : 0;
    child.watch(parent.loop, RunOn.LOOP_THREAD, () -> onChildDone(child));
    if (cancelled) {
      cancelChild(child);
    }
    return task;
  }

  /** Runs a user's block. A transaction around it hears of a failure that leaves work unfinished. */
  static <T extends @Nullable Object> T run(TaskState<?> parent, Body<T> body) throws Exception {
    TaskGroup group = new TaskGroup(parent);
    try {
      return group.runBlock(body);
    } catch (Throwable failure) {
      Environment environment = parent.environment();
      if (group.leftWorkUnfinished && environment != null) {
        environment.onUnfinishedWork(failure);
      }
      throw failure;
    }
  }

  /** As {@link #run}, for workers, which may be idle when they are cancelled. */
  static <T extends @Nullable Object> T runWorkers(TaskState<?> parent, Body<T> body)
      throws Exception {
    return new TaskGroup(parent).runBlock(body);
  }

  private <T extends @Nullable Object> T runBlock(Body<T> body) throws Exception {
    T value;
    try {
      value = body.run(this);
    } catch (Throwable error) {
      Throwable thrown = exit(error);
      throw Unchecked.rethrow(thrown == null ? error : thrown);
    }
    Throwable thrown = exit(null);
    if (thrown != null) {
      Discards.discard(parent.environment(), value);
      throw Unchecked.rethrow(thrown);
    }
    return value;
  }

  boolean isAborting() {
    return aborting;
  }

  /** Waits for the children, and returns what the block must throw. */
  private @Nullable Throwable exit(@Nullable Throwable bodyError) {
    bodyEnded = true;
    Error cancel = bodyError instanceof CancelledError error ? error : null;
    if (bodyError != null) {
      abort();
    }
    endDaemonsIfAlone();
    while (!children.isEmpty()) {
      lastChildDone = new Signal(parent, "a task group");
      Error error = aborting
          ? parent.suspension.awaitCleanUpOrCancel(lastChildDone)
          : parent.suspension.awaitCatchingCancel(lastChildDone);
      if (error != null) {
        cancel = aborting && (cancel != null || !block.cancellation.isOverruledByOwner())
            ? cancel
            : error;
        abort();
      }
    }
    block.close();
    if (bodyError != null && bodyError != cancel) {
      failures.add(bodyError);
    }
    if (failures.isEmpty()) {
      return cancel;
    }
    if (cancel != null) {
      failures.addAll(Arrays.asList(cancel.getSuppressed()));
    }
    if (block.cancellation.hasThrownOwnerCancel()) {
      // An owner's cancel is thrown only once, so it must not be replaced by the failure.
      parent.unread().report(firstFailure());
      return new CancelledError();
    }
    // The failure is thrown now, and any other cancel at the next await.
    parent.cancellation.throwAgainIfNotWithdrawn();
    return firstFailure();
  }

  private Throwable firstFailure() {
    Throwable first = failures.get(0);
    Set<Throwable> listed = Collections.newSetFromMap(new IdentityHashMap<>());
    listed.add(first);
    listed.addAll(Arrays.asList(first.getSuppressed()));
    List<Throwable> others = failures.stream().filter(listed::add).toList();
    others.forEach(first::addSuppressed);
    if (first.getSuppressed().length == 0) { // It was built with suppression turned off.
      others.forEach(parent.unread()::report);
    }
    return first;
  }

  private void onChildDone(TaskState<?> child) {
    ChildKind kind = children.remove(child);
    daemons -= kind == ChildKind.DAEMON ? 1 : 0;
    if (children.isEmpty() && lastChildDone != null) {
      lastChildDone.fire();
    }
    if (child.isSuccess() || child.isCancelled()) {
      endDaemonsIfAlone();
      return;
    }
    child.markRead();
    failures.add(child.error());
    if (!aborting) {
      leftWorkUnfinished = !bodyEnded && parent.suspension.awaited() != child;
      abort();
      if (!block.cancellation.isOverruledByOwner()) {
        block.cancel();
      }
    }
  }

  private void abort() {
    if (!aborting) {
      aborting = true;
      children.forEach(
          (child, kind) -> leftWorkUnfinished |= kind == ChildKind.ORDINARY && !child.isSuccess());
      cancelChildren();
    }
  }

  private void endDaemonsIfAlone() {
    if (bodyEnded && daemons > 0 && daemons == children.size()) {
      cancelChildren();
    }
  }

  private void cancelChildren() {
    List.copyOf(children.keySet()).forEach(this::cancelChild);
  }

  private void cancelChild(TaskState<?> child) {
    ChildKind before = children.replace(child, ChildKind.CANCELLED);
    daemons -= before == ChildKind.DAEMON ? 1 : 0;
    if (before != ChildKind.CANCELLED && !child.cancellation.wasCancelledByOwner()) {
      child.cancel(Cancel.BY_BLOCK);
    }
  }
}
