package dev.loopbridge.lint;

import com.sun.source.tree.MemberReferenceTree;
import com.sun.source.tree.NewClassTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.TreePath;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.lang.model.element.Modifier;
import org.jspecify.annotations.Nullable;

/** Finds a suspending call in a function that a concurrent map, a cache or a decorator runs. */
final class SuspensionInForeignFunction implements Rule {
  private static final Fault IN_MAP = Fault.likely(
      "%s suspends in a function that the map runs under a monitor. The loop deadlocks if another"
          + " of its tasks updates the map. Await the value first, and then put it in the map.");
  private static final Fault IN_LOADER = Fault.likely(
      "%s suspends in a Caffeine loader, which runs under a monitor or outside the coroutine, so it"
          + " can deadlock the loop or fail. Call getIfPresent, and on a miss await the value and"
          + " then put it in the cache.");
  private static final Fault IN_DECORATOR = Fault.likely(
      "%s suspends inside a resilience4j decorator. A cancel can wedge a circuit breaker there, and"
          + " the waits of the other decorators block the loop. Use resilience4j's annotation on a"
          + " Spring bean, or apply its reactive operator to a builder such as mono(() -> ...).");

  private static final String CAFFEINE = "com.github.benmanes.caffeine.cache.";
  private static final String RESILIENCE4J = "io.github.resilience4j.";

  private static final Set<String> MAP_UPDATES =
      Set.of("compute", "computeIfAbsent", "computeIfPresent", "merge");
  private static final Set<String> LOCKING_MAPS =
      Set.of("java.util.Hashtable", "java.util.concurrent.ConcurrentMap");
  private static final Set<String> LOCK_FREE_MAP =
      Set.of("java.util.concurrent.ConcurrentNavigableMap");

  /** Caffeine's bulk loaders are left out, since it calls those under no lock. */
  private static final Set<String> LOADS = Set.of("asyncLoad", "load");

  private final Program program;

  SuspensionInForeignFunction(Program program) {
    this.program = program;
  }

  @Override
  public void check(Outline outline, Findings findings) {
    // Keyed by tree, so that a function which is passed twice is reported once.
    Map<Tree, ForeignFunction> functions = new LinkedHashMap<>();
    for (Call call : outline.calls) {
      Fault fault = faultInFunctionsOf(call, outline);
      if (fault != null) {
        for (TreePath function : functionsRunBy(call, outline)) {
          functions.put(function.getLeaf(), new ForeignFunction(function, fault));
        }
      }
    }
    for (Body body : outline.bodies.values()) {
      if (!body.suspensions.isEmpty() && isCacheLoader(body.path)) {
        functions.put(body.path.getLeaf(), new ForeignFunction(body.path, IN_LOADER));
      }
    }
    functions.values().forEach(function -> function.report(outline, findings));
  }

  private @Nullable Fault faultInFunctionsOf(Call call, Outline outline) {
    String owner = call.method().owner();
    String name = call.method().name();
    if (owner.startsWith(RESILIENCE4J)) {
      boolean decorates = name.startsWith("decorate")
          || name.startsWith("execute")
          || name.equals("submit")
          || Names.simple(owner).equals("Decorators");
      return decorates ? IN_DECORATOR : null;
    }
    if (owner.startsWith(CAFFEINE)) {
      return name.equals("get") ? IN_LOADER : null;
    }
    return MAP_UPDATES.contains(name) && owner.startsWith("java.") && mapLocks(call, outline)
        ? IN_MAP
        : null;
  }

  /** Also looks at what was assigned, since such a map is usually declared as a {@code Map}. */
  private boolean mapLocks(Call update, Outline outline) {
    TreePath receiver = Syntax.receiver(update.path());
    List<TreePath> values = receiver == null ? List.of() : outline.assignments.valuesOf(receiver);
    if (values.stream().anyMatch(map -> program.isA(program.type(map), LOCK_FREE_MAP))) {
      return false;
    }
    return program.isA(update.method().ownerType().asType(), LOCKING_MAPS)
        || values.stream().anyMatch(this::isLockingMap);
  }

  private boolean isLockingMap(TreePath map) {
    Method factory = program.method(map);
    return program.isA(program.type(map), LOCKING_MAPS)
        || (factory != null
            && factory.owner().equals("java.util.Collections")
            && factory.name().startsWith("synchronized"));
  }

  /** Returns the lambdas, method references and methods of anonymous classes that a call runs. */
  private List<TreePath> functionsRunBy(Call call, Outline outline) {
    List<TreePath> functions = new ArrayList<>();
    for (TreePath argument : Syntax.argumentPaths(call.path())) {
      if (program.methodThatRuns(argument) != null) {
        for (TreePath value : outline.assignments.valuesOf(argument)) {
          if (Syntax.isFunction(value.getLeaf())) {
            functions.add(value);
          } else if (value.getLeaf() instanceof NewClassTree creation) {
            functions.addAll(publicMethodsOf(creation, outline));
          }
        }
      }
    }
    return functions;
  }

  private static List<TreePath> publicMethodsOf(NewClassTree creation, Outline outline) {
    List<TreePath> methods = new ArrayList<>();
    outline.methods.forEach((method, body) -> {
      if (Syntax.parent(body.path).equals(creation.getClassBody())
          && method.getModifiers().contains(Modifier.PUBLIC)) {
        methods.add(body.path);
      }
    });
    return methods;
  }

  private boolean isCacheLoader(TreePath body) {
    Method method =
        Syntax.isFunction(body.getLeaf()) ? program.implementedBy(body) : program.method(body);
    return method != null
        && LOADS.contains(method.name())
        && program.withOverridden(method).stream()
            .anyMatch(declaration -> program.method(declaration).owner().startsWith(CAFFEINE));
  }

  /** A function that must not suspend, and the fault to report if it does. */
  private record ForeignFunction(TreePath path, Fault fault) {
    void report(Outline outline, Findings findings) {
      Body body = outline.bodyAt(path); // A map's lambda is a part of the body around it.
      for (Suspension call : body.suspensions) {
        if (contains(call) && !body.place.forbidsSuspending()) {
          findings.reportIf(call.behaviour().suspends(), call.path(), fault, call.subject());
        }
      }
    }

    /** The expression before the colons of a method reference runs outside the function. */
    private boolean contains(Suspension call) {
      return path.getLeaf() instanceof MemberReferenceTree
          ? call.path().getLeaf().equals(path.getLeaf())
          : Syntax.isInside(call.path(), path.getLeaf());
    }
  }
}
