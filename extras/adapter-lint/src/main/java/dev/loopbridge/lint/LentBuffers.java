package dev.loopbridge.lint;

import com.sun.source.tree.Tree;
import com.sun.source.util.TreePath;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import javax.lang.model.element.Element;
import javax.lang.model.element.TypeElement;

/**
 * Reads a chain upstream, to see whether its buffers may be lent, that is, released as soon as they
 * are signalled. They count as lent unless the chain visibly retains, copies or allocates them.
 */
final class LentBuffers {
  // spotless:off
  /** These sources emit the program's own data, and release nothing. */
  private static final Set<String> OWN_DATA_SOURCES = Set.of(
      "fromArray", "fromCallable", "fromIterable", "fromPath", "fromStream", "fromString",
      "fromSupplier", "just", "justOrEmpty");

  private static final Set<String> NETTY_ALLOCATIONS = Set.of(
      "buffer", "directBuffer", "getBytes", "heapBuffer", "ioBuffer", "readBytes");
  // spotless:on

  private static final Set<String> NIO_ALLOCATIONS = Set.of("allocate", "allocateDirect", "wrap");
  private static final Set<String> LENDING_TYPES =
      Set.of("reactor.netty.ByteBufFlux", "reactor.netty.ByteBufMono");
  private static final String SESSION = "org.springframework.web.reactive.socket.WebSocketSession";

  private final Program program;
  private final Outline outline;
  private final BufferTypes types;
  private final Map<Tree, Boolean> answers = new HashMap<>();

  LentBuffers(Program program, Outline outline, BufferTypes types) {
    this.program = program;
    this.outline = outline;
    this.types = types;
  }

  /** One safe value makes a variable safe, as after {@code body = body.retain()}. */
  boolean mayComeFrom(TreePath source) {
    return outline.assignments.valuesOf(source).stream().allMatch(this::mayLend);
  }

  /** As {@link #mayComeFrom}, but only if the buffers visibly come from a connection. */
  boolean areReceivedBy(TreePath source) {
    return leadsToConnection(source, new HashSet<>()) && mayComeFrom(source);
  }

  private boolean leadsToConnection(TreePath source, Set<Tree> seen) {
    return outline.assignments.valuesOf(source).stream()
        .filter(value -> seen.add(value.getLeaf()))
        .anyMatch(value -> receives(value)
            || (emitsBuffers(value)
                && inputsOf(value).anyMatch(each -> leadsToConnection(each, seen))));
  }

  private boolean receives(TreePath source) {
    Method method = program.method(source);
    return LENDING_TYPES.contains(Names.of(program.type(source)))
        || (method != null
            && method.name().startsWith("receive")
            && (method.owner().startsWith("reactor.netty.") || method.owner().equals(SESSION)));
  }

  private boolean mayLend(TreePath source) {
    // The provisional answer ends the cycle in chain = chain.take(1).
    Boolean answer = answers.putIfAbsent(source.getLeaf(), true);
    if (answer == null) {
      Method method = program.method(source);
      answer = method == null ? emitsNettyBuffers(source) : callMayLend(source, method);
      answers.put(source.getLeaf(), answer);
    }
    return answer;
  }

  private boolean callMayLend(TreePath call, Method method) {
    if (Library.isBuilder(method)
        || isOrCalls(method, LentBuffers::retainsOrCopies, new HashSet<>())) {
      return false;
    }
    // A copy that doOnNext or filter makes does not replace the item.
    boolean onlyObserves = method.name().startsWith("do") || method.name().equals("filter");
    Predicate<Method> makesSafe =
        onlyObserves ? LentBuffers::retains : LentBuffers::retainsOrCopies;
    if (Syntax.argumentPaths(call).stream()
        .filter(argument -> !emitsBuffers(argument))
        .flatMap(argument -> outline.assignments.valuesOf(argument).stream())
        .anyMatch(value -> hasCall(value, makesSafe, new HashSet<>()))) {
      return false;
    }
    List<TreePath> upstream = inputsOf(call).filter(this::emitsBuffers).toList();
    return upstream.isEmpty()
        ? !OWN_DATA_SOURCES.contains(method.name()) && emitsNettyBuffers(call)
        : upstream.stream().anyMatch(this::mayComeFrom);
  }

  private static Stream<TreePath> inputsOf(TreePath call) {
    return Stream.concat(
        Syntax.argumentPaths(call).stream(), Stream.ofNullable(Syntax.receiver(call)));
  }

  private boolean emitsBuffers(TreePath source) {
    // The class name in Flux.just(...) has a type too.
    return !(program.element(source) instanceof TypeElement)
        && types.bufferEmittedBy(program.type(source)) != null;
  }

  private boolean emitsNettyBuffers(TreePath source) {
    return !Names.of(types.bufferEmittedBy(program.type(source))).equals(BufferTypes.NIO_BUFFER);
  }

  /** Returns whether {@code code} calls a matching method, also through a helper of its class. */
  private boolean hasCall(TreePath code, Predicate<Method> test, Set<Element> entered) {
    return Syntax.find(code, Syntax::isCall).stream()
        .map(program::method)
        .anyMatch(method -> method != null && isOrCalls(method, test, entered));
  }

  private boolean isOrCalls(Method method, Predicate<Method> test, Set<Element> entered) {
    Body helper = outline.methods.get(method.element());
    return helper == null
        ? test.test(method)
        : entered.add(method.element()) && hasCall(helper.path, test, entered);
  }

  /** Returns whether {@code method} retains a buffer, copies it or allocates a new one. */
  private static boolean retainsOrCopies(Method method) {
    return retains(method) || hasInName(method, "copy", "copied") || allocates(method);
  }

  static boolean retains(Method method) {
    return hasInName(method, "retain");
  }

  /** Matches the program's own helpers too, but not {@code List.copyOf} or {@code retainAll}. */
  private static boolean hasInName(Method method, String... words) {
    String name = method.name().toLowerCase(Locale.ROOT);
    return !method.owner().startsWith("java.") && List.of(words).stream().anyMatch(name::contains);
  }

  private static boolean allocates(Method method) {
    if (method.owner().equals(BufferTypes.NIO_BUFFER)) {
      return NIO_ALLOCATIONS.contains(method.name());
    }
    boolean wrapsArray = method.owner().equals("io.netty.buffer.Unpooled")
        && method.name().equals("wrappedBuffer")
        && method.element().getParameters().get(0).asType().toString().startsWith("byte[]");
    return method.owner().startsWith("io.netty.buffer.")
        && (NETTY_ALLOCATIONS.contains(method.name()) || wrapsArray);
  }
}
