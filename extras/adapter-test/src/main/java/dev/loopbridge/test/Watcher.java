package dev.loopbridge.test;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The probe of one run. It makes the stand-ins, which pass what they see to the recorder. */
final class Watcher implements Probe {
  private final Simulation simulation;
  private final Snapshots snapshots;
  private final Recorder recorder;
  /** The watched objects and their stand-ins, which count by name where they occur in a value. */
  private final Map<Object, String> names = Collections.synchronizedMap(new IdentityHashMap<>());

  Watcher(Simulation simulation, Snapshots snapshots, Recorder recorder) {
    this.simulation = simulation;
    this.snapshots = snapshots;
    this.recorder = recorder;
  }

  @Override
  public <T> T watch(Class<T> type, T fake) {
    String name = type.getSimpleName();
    return watch(Character.toLowerCase(name.charAt(0)) + name.substring(1), type, fake);
  }

  @Override
  @SuppressWarnings("NullAway") // Users' code may pass null.
  public <T> T watch(String name, Class<T> type, T fake) {
    if (name == null || !type.isInstance(fake)) {
      throw simulation.refuse(
          "probe.watch needs a name and a " + type.getName() + ", but got " + name + " and " + fake
              + ".",
          null);
    }
    if (!Mocks.canMake(type)) {
      throw simulation.refuse(
          "probe.watch was given the class " + type.getName() + ". Watch an interface, or add"
              + " org.mockito:mockito-core to the test's dependencies.",
          null);
    }
    try {
      T standIn = Mocks.make(type, (self, method, arguments) -> {
        Object[] given = arguments == null ? new Object[0] : arguments;
        boolean isEquals = method.getDeclaringClass() == Object.class && given.length == 1;
        return isEquals ? Boolean.valueOf(self == given[0]) : onCall(name, fake, method, given);
      });
      names.put(standIn, name);
      names.put(fake, name);
      return standIn;
    } catch (RuntimeException refused) {
      throw simulation.refuse("probe.watch cannot stand in for " + type.getName() + ".", refused);
    }
  }

  @Override
  @SuppressWarnings({"unchecked", "NullAway"}) // Users' code may pass null.
  public <P> P source(String name, P source) {
    SourceType<?> type = source == null ? null : sourceTypeOf(source.getClass());
    if (name == null || type == null) {
      throw simulation.refuse(
          "probe.source needs a name and a source of Reactor or RxJava, but got " + name + " and "
              + source + ".",
          null);
    }
    return (P) standIn(type, () -> new Request(name, name, Value.leaf(name)), () -> source);
  }

  /** Returns {@code object} as it is now. */
  Value snapshot(@Nullable Object object) {
    try {
      return snapshots.of(object, this::nameOf);
    } catch (RuntimeException failure) {
      var unused = simulation.refuse(
          "The check cannot read a " + requireNonNull(object).getClass().getName()
              + ". Say what counts in it with comparing(type, function).",
          failure);
      return Value.leaf("<unreadable>");
    }
  }

  /** Mockito keeps a mock for as long as its handler refers to it. */
  void forgetStandIns() {
    names.clear();
  }

  private @Nullable String nameOf(Object object) {
    String name = names.get(object);
    if (name != null) {
      return name;
    }
    return sourceTypeOf(object.getClass()) != null ? "<a source>" : Mocks.nameOf(object);
  }

  private @Nullable Object onCall(String owner, Object fake, Method method, Object[] arguments)
      throws Throwable {
    Class<?> declared = method.getReturnType();
    Supplier<Request> request = () -> requestOf(owner, method, arguments);
    SourceType<?> type = sourceTypeOf(declared);
    if (type != null && type.type() == declared) {
      return standIn(type, request, () -> invoke(fake, method, arguments));
    }
    if (declared == void.class) {
      recorder.onVoidCall(request.get());
    }
    Object result = invoke(fake, method, arguments);
    // A generic method, such as Function's, shows only now that it returns a source.
    SourceType<?> actual = result == null ? null : sourceTypeOf(result.getClass());
    return actual != null && declared.isAssignableFrom(actual.type())
        ? standIn(actual, request, () -> result)
        : result;
  }

  private Request requestOf(String owner, Method method, Object[] arguments) {
    String name = owner + "." + method.getName();
    List<Value> values = Arrays.stream(arguments).map(this::snapshot).toList();
    return new Request(owner, name, Value.of(Value.Kind.CALL, name, values));
  }

  private Object standIn(SourceType<?> type, Supplier<Request> request, Answer.Fake fake) {
    return type.fromPublisher().apply(reader -> {
      Call call = new Call(request.get(), type, fake, reader, recorder);
      recorder.onSubscribe(call);
      reader.onSubscribe(call);
    });
  }

  private @Nullable SourceType<?> sourceTypeOf(Class<?> type) {
    return simulation.libraries().sourceTypeOf(type);
  }

  private static @Nullable Object invoke(Object fake, Method method, Object[] arguments)
      throws Throwable {
    method.trySetAccessible();
    try {
      return method.invoke(fake, arguments);
    } catch (InvocationTargetException thrown) {
      throw thrown.getTargetException();
    }
  }
}
