package dev.loopbridge.reactor.internal;

import dev.loopbridge.internal.scheduler.Unchecked;
import dev.loopbridge.internal.task.CurrentTask;
import dev.loopbridge.internal.task.TaskState;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.util.Objects;
import java.util.function.Predicate;
import reactor.core.scheduler.Schedulers;

/**
 * Has Reactor refuse {@code block()} in a task that has a Context. That call would subscribe without
 * the Context, and so with no user or transaction, and no cancel or timeout would end it.
 */
final class BlockRefusal {
  @SuppressWarnings("UnnecessaryLambda") // Reactor may refer to it only weakly.
  private static final Predicate<Thread> APPLIES =
      thread -> thread == Thread.currentThread() && appliesToCaller();

  private BlockRefusal() {}

  static void install() {
    boolean outlivesUs = Schedulers.class.getClassLoader() != BlockRefusal.class.getClassLoader();
    try {
      Schedulers.registerNonBlockingThreadPredicate(outlivesUs ? weakly(APPLIES) : APPLIES);
    } catch (NoSuchMethodError beforeReactorHadIt) {
      // That Reactor is older than we support, and allows block() as it always did.
    }
  }

  static boolean appliesToCaller() {
    TaskState<?> task = CurrentTask.orNull();
    return task != null && task.environment() != null && task.isCaller();
  }

  /**
   * Returns a predicate that is false once {@code target} has been collected. Reactor never forgets
   * a predicate, so this one is made of the JDK's classes alone, and keeps no application's loader.
   */
  private static Predicate<Thread> weakly(Predicate<Thread> target) {
    MethodHandles.Lookup lookup = MethodHandles.publicLookup();
    Thread current = Thread.currentThread();
    ClassLoader contextLoader = current.getContextClassLoader();
    try {
      MethodHandle get = lookup
          .findVirtual(Reference.class, "get", MethodType.methodType(Object.class))
          .bindTo(new WeakReference<>(target));
      MethodHandle orElse =
          lookup.findStatic(Objects.class, "requireNonNullElse", MethodType.genericMethodType(2));
      MethodHandle liveOrNever = MethodHandles.insertArguments(orElse, 1, Predicate.isEqual(null));
      MethodHandle test = lookup
          .findVirtual(Predicate.class, "test", MethodType.methodType(boolean.class, Object.class))
          .asType(MethodType.methodType(boolean.class, Object.class, Object.class));
      MethodHandle whole =
          MethodHandles.foldArguments(test, MethodHandles.filterReturnValue(get, liveOrNever));
      current.setContextClassLoader(null); // Or the proxy's class would be defined in that loader.
      return Unchecked.cast(MethodHandleProxies.asInterfaceInstance(Predicate.class, whole));
    } catch (ReflectiveOperationException missing) {
      throw new LinkageError("A method of the JDK is missing", missing);
    } finally {
      current.setContextClassLoader(contextLoader);
    }
  }
}
