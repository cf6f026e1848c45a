package dev.loopbridge.lint;

import com.sun.source.tree.MethodTree;
import com.sun.source.tree.SynchronizedTree;
import com.sun.source.util.TreePath;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import javax.lang.model.element.Modifier;
import org.jspecify.annotations.Nullable;

/** Finds a suspending call while the thread holds a monitor or a JDK lock. */
final class SuspensionUnderLock implements Rule {
  private static final Fault UNDER_MONITOR = Fault.likely(
      "%s suspends under synchronized. The loop deadlocks if another of its tasks needs the monitor,"
          + " and on Java 21 to 23 the pinned threads can freeze every loop. Use an AsyncLock, or"
          + " move the call out.");
  private static final Fault UNDER_LOCK = Fault.likely(
      "%s suspends while %s is held. The loop deadlocks if another of its tasks takes that lock."
          + " Use an AsyncLock, or unlock first.");

  private static final Set<String> LOCK = Set.of("java.util.concurrent.locks.Lock");
  private static final Set<String> LOCK_METHODS =
      Set.of("lock", "lockInterruptibly", "tryLock", "unlock");

  private final Program program;

  SuspensionUnderLock(Program program) {
    this.program = program;
  }

  @Override
  public void check(Outline outline, Findings findings) {
    Map<Body, HeldLocks> locks = new HashMap<>();
    for (Call call : outline.calls) {
      TreePath lock =
          LOCK_METHODS.contains(call.method().name()) ? Syntax.receiver(call.path()) : null;
      if (lock != null && program.isA(program.type(lock), LOCK)) {
        locks.computeIfAbsent(call.body(), HeldLocks::new).add(call, lock);
      }
    }
    for (Body body : outline.bodies.values()) {
      boolean mayHoldLock = outline.withSynchronized.contains(body) || locks.containsKey(body);
      if (mayHoldLock && !body.place.forbidsSuspending()) {
        check(body, locks.get(body), findings);
      }
    }
  }

  private static void check(Body body, @Nullable HeldLocks locks, Findings findings) {
    for (Suspension call : body.suspensions) {
      Fact suspends = call.behaviour().suspends();
      String lock = locks == null ? null : locks.heldAt(call.path());
      if (isSynchronized(body, call.path())) {
        findings.reportIf(suspends, call.path(), UNDER_MONITOR, call.subject());
      } else if (lock != null) {
        findings.reportIf(suspends, call.path(), UNDER_LOCK, call.subject(), lock);
      }
    }
  }

  private static boolean isSynchronized(Body body, TreePath call) {
    for (TreePath step : body.outwardFrom(call)) {
      if (Syntax.parent(step) instanceof SynchronizedTree monitor
          && monitor.getBlock().equals(step.getLeaf())) {
        return true;
      }
    }
    return body.path.getLeaf() instanceof MethodTree method
        && method.getModifiers().getFlags().contains(Modifier.SYNCHRONIZED);
  }
}
