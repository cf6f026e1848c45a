package dev.loopbridge.contract;

import static dev.loopbridge.Async.await;
import static dev.loopbridge.Async.run;
import static dev.loopbridge.Async.sleep;
import static dev.loopbridge.contract.Steps.onAnotherThread;
import static dev.loopbridge.contract.Steps.turns;
import static dev.loopbridge.contract.Trait.FIRST;
import static dev.loopbridge.contract.Trait.FUTURE;
import static dev.loopbridge.contract.Trait.MANY;
import static dev.loopbridge.contract.Trait.NO_VALUE;
import static dev.loopbridge.contract.Trait.ONLY;
import static dev.loopbridge.contract.Trait.READY;
import static org.junit.jupiter.api.Assertions.assertAll;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopbridge.AsyncConsumer;
import dev.loopbridge.AsyncFunction;
import dev.loopbridge.Coroutine;
import dev.loopbridge.EventLoop;
import dev.loopbridge.Output;
import dev.loopbridge.Producer;
import dev.loopbridge.contract.Form.AwaitForm;
import dev.loopbridge.contract.Form.BuilderForm;
import dev.loopbridge.contract.Form.CollectionForm;
import dev.loopbridge.contract.Form.SourceKind;
import dev.loopbridge.contract.Form.StreamBuilder;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.reactivestreams.Publisher;

/** That a mistake fails at the call, with a message that says what to write instead. */
abstract class MisuseContract extends BridgeFixture {
  MisuseContract(Bridge bridge) {
    super(bridge);
  }

  @OnEach(with = READY)
  void awaitingOutsideACoroutineIsRefusedEvenIfTheSourceIsReady(SourceKind kind, AwaitForm form)
      throws Exception {
    Publisher<Integer> source = run(() -> kind.one().get());

    String message = assertRefused(() -> form.await(source));

    assertTrue(message.contains("mono(") || message.contains("run("), message);
  }

  @OnEach
  void aRefusedAwaitDoesNotSubscribe(AwaitForm form) {
    Source statement = Source.of(1);

    assertRefused(() -> form.await(statement));

    assertEquals(0, statement.subscriptions());
  }

  @OnEach(without = FUTURE)
  void awaitingInALoopCallbackIsRefused(AwaitForm form) {
    inSubscription(() -> {
      EventLoop.current().callSoon(() -> traceRefusal(() -> form.await(Source.of(1))));
      turns();
    });

    trace.assertIs("refused");
  }

  @OnEach
  void suspendingInsideTheSubscribeOfAnAwaitedSourceIsRefused(AwaitForm form) {
    Source source = Source.of(1).inSubscribe(() -> traceRefusal(() -> sleep(Duration.ZERO)));

    inSubscription(() -> {
      form.await(source);
      traceLater("may suspend again");
    });

    trace.assertIs("refused", "may suspend again");
  }

  @OnEach(
      with = MANY,
      without = {FIRST, ONLY})
  void suspendingInsideAnyRequestOfAnAwaitedSourceIsRefused(AwaitForm form) {
    Source source = Source.of(2_000).inRequest(() -> traceRefusal(() -> sleep(Duration.ZERO)));

    inSubscription(() -> form.await(source));

    assertEquals(Set.of("refused"), Set.copyOf(trace.entries()));
  }

  @OnEach
  void suspendingInsideTheCancelOfAnAwaitedSourceIsRefused(AwaitForm form) {
    Source source = Source.manual().inCancel(() -> traceRefusal(() -> sleep(Duration.ZERO)));

    inSubscription(() -> startAwaiting(form, source).cancel());

    trace.assertIs("refused");
  }

  @OnEach(without = FUTURE)
  void aNestedAwaitIsRefusedEvenIfItsSourceIsReady(AwaitForm form, SourceKind kind) {
    inSubscription(() -> {
      Publisher<Integer> inner = kind.one().get();
      form.await(Source.of(1).inSubscribe(() -> traceRefusal(() -> form.await(inner))));
    });

    trace.assertIs("refused");
  }

  @OnEach(without = NO_VALUE)
  void aSubscriberCannotSuspendTheBodyThatSignalsIt(BuilderForm builder) {
    Probe suspending = new Probe(1, trace) {
      @Override
      public void onNext(Integer item) {
        traceRefusal(() -> sleep(Duration.ZERO));
      }
    };

    subscribe(builder.of(() -> RESULT), suspending);

    assertFinalTrace("refused", "onComplete");
  }

  @OnEach
  void emitAfterTheSubscriptionEndedIsRefused(StreamBuilder builder) {
    AtomicReference<Output<Integer>> leaked = new AtomicReference<>();
    Gate ended = new Gate();
    Producer<Integer> producer = out -> {
      leaked.set(out);
      EventLoop.current().createTask(() -> {
        ended.suspend();
        traceRefusal(() -> out.emit(1));
        return RESULT;
      });
    };
    Probe probe = subscribe(builder.of(producer));
    probe.completion();

    ended.open();
    assertRefused(() -> leaked.get().emit(2));

    assertFinalTrace("onComplete", "refused");
    probe.items.assertIs();
  }

  @OnEach
  void emitFromOutsideTheLoopIsRefused(StreamBuilder builder) {
    Producer<Integer> producer = out -> {
      onAnotherThread(() -> assertRefused(() -> out.emit(1)));
      await(EventLoop.create().createTask(() -> assertRefused(() -> out.emit(2))));
    };

    assertEquals(List.of(), subscribe(builder.of(producer)).completion());
  }

  @OnEach
  void emittingNullIsRefusedAndUsesNoDemand(StreamBuilder builder) {
    Producer<Integer> producer = out -> {
      assertThrows(NullPointerException.class, () -> out.emit(null));
      out.emit(1);
    };

    assertEquals(List.of(1), subscribe(builder.of(producer), 1).completion());
  }

  @OnEach
  void aNullAmongTheWorkIsRefusedAtTheCall(CollectionForm form) {
    assertThrows(NullPointerException.class, () -> form.of(Arrays.asList(() -> 1, null)));
  }

  @Test
  void everyMethodRefusesANullArgumentAtTheCall() {
    inSubscription(() ->
        assertAll(methodsTaking(type -> !type.isPrimitive(), null, NullPointerException.class)));
  }

  @Test
  void aPrefetchBelowOneIsRefused() {
    inSubscription(
        () -> assertAll(methodsTaking(int.class::equals, 0, IllegalArgumentException.class)));
  }

  /** One check for each matching parameter of each public method, with the other arguments valid. */
  private List<Executable> methodsTaking(
      Predicate<Class<?>> parameter, Object bad, Class<? extends Throwable> refusal) {
    List<Executable> checks = new ArrayList<>();
    for (Method method : publicMethods()) {
      Class<?>[] types = method.getParameterTypes();
      for (int i = 0; i < types.length; i++) {
        if (parameter.test(types[i])) {
          Object[] arguments = Stream.of(types).map(this::validArgument).toArray();
          arguments[i] = bad;
          String call = "argument " + i + " of " + method;
          checks.add(() -> assertInstanceOf(refusal, thrownBy(method, arguments), call));
        }
      }
    }
    assertFalse(checks.isEmpty());
    return checks;
  }

  private static Throwable thrownBy(Method method, Object[] arguments) throws Exception {
    try {
      method.invoke(null, arguments);
      return null;
    } catch (InvocationTargetException e) {
      return e.getCause();
    }
  }

  private Object validArgument(Class<?> type) {
    if (type == int.class) {
      return 1;
    }
    Stream<Object> common = Stream.of(
        EventLoop.current(),
        EventLoop.current().createFuture(),
        List.of(),
        Function.identity(),
        (Coroutine<Integer>) () -> RESULT,
        (Coroutine.OfVoid) () -> {},
        (Producer<Integer>) out -> {},
        (Consumer<Integer>) item -> {},
        (AsyncFunction<Integer, Integer>) item -> item,
        (AsyncConsumer<Integer>) item -> {});
    return Stream.concat(bridge.sampleArguments().stream(), common)
        .filter(type::isInstance)
        .findFirst()
        .orElseThrow(() -> new AssertionError("No sample argument of " + type));
  }

  @Test
  void everyMethodOfTheBridgeIsUnderContract() {
    List<String> described =
        bridge.forms().stream().map(f -> f.name().split("\\(", 2)[0]).toList();

    List<String> missing = publicMethods().stream()
        .filter(method -> method.getParameterCount() > 0)
        .map(Method::getName)
        .filter(name -> !described.contains(name))
        .toList();

    assertEquals(List.of(), missing);
  }

  private List<Method> publicMethods() {
    return Stream.of(bridge.facade().getDeclaredMethods())
        .filter(method -> Modifier.isPublic(method.getModifiers()))
        .toList();
  }

  private static String assertRefused(Executable call) {
    return assertThrows(IllegalStateException.class, call).getMessage();
  }

  /** For a place where a failed assertion would be swallowed. */
  private void traceRefusal(Coroutine.OfVoid call) {
    try {
      call.await();
      trace.add("allowed");
    } catch (IllegalStateException refusal) {
      trace.add("refused");
    } catch (Exception other) {
      trace.add(other.toString());
    }
  }
}
