package dev.loopbridge.behaviour;

import static dev.loopbridge.Async.asCompleted;
import static dev.loopbridge.Async.gather;
import static dev.loopbridge.Async.gatherSettled;
import static dev.loopbridge.Async.generate;
import static dev.loopbridge.Async.mapConcurrent;
import static dev.loopbridge.Async.race;
import static dev.loopbridge.Async.runTaskGroup;
import static dev.loopbridge.Async.sleep;
import static dev.loopbridge.Async.waitUntil;
import static dev.loopbridge.Async.zip;
import static dev.loopbridge.ReturnWhen.ALL_COMPLETED;
import static dev.loopbridge.contract.Steps.turns;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.loopbridge.Async;
import dev.loopbridge.Awaitable;
import dev.loopbridge.Coroutine;
import dev.loopbridge.EventLoop;
import dev.loopbridge.Future;
import dev.loopbridge.TimeSource;
import dev.loopbridge.sync.AsyncCondition;
import dev.loopbridge.sync.AsyncQueue;
import dev.loopbridge.sync.AsyncSemaphore;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

class ArgumentsTest extends CoreFixture {
  @Test
  void everyParameterThatIsNotNullableRefusesNullByNameAndStartsNothing() throws Exception {
    virtually(() -> runTaskGroup(group -> {
      EventLoop loop = EventLoop.current();
      for (Object target : List.of(loop, loop.createFuture(), loop.time(), group)) {
        assertNullIsRefused(target.getClass(), target);
      }
      assertNullIsRefused(Async.class, null);
      turns();
    }));

    trace.assertIs();
  }

  @Test
  void aNullOperandIsNamedByItsIndexAndStartsNoOther() throws Exception {
    virtually(() -> {
      Coroutine<Integer> first = () -> traceLater("started");
      List<Coroutine<Integer>> operands = Arrays.asList(first, null);
      List<Future<Integer>> futures = Arrays.asList(EventLoop.current().createFuture(), null);

      assertThat(List.<Executable>of(
              () -> gather(first, null),
              () -> gather(operands),
              () -> gatherSettled(operands),
              () -> race(operands),
              () -> zip(first, (Coroutine<Integer>) null, Integer::sum),
              () -> asCompleted(operands),
              () -> waitUntil(ALL_COMPLETED, futures, null)))
          .allSatisfy(call -> assertThat(assertThrows(NullPointerException.class, call))
              .hasMessageContaining("index 1"));
      sleep(ofSeconds(1));
    });

    trace.assertIs();
  }

  @Test
  void queuesAndGeneratorsTakeNoNullItem() throws Exception {
    virtually(() -> {
      AsyncQueue<Integer> queue = new AsyncQueue<>();

      assertThatNullPointerException().isThrownBy(() -> queue.put(null)).withMessage("item");
      assertThatNullPointerException().isThrownBy(() -> queue.offer(null)).withMessage("item");
      assertThatNullPointerException()
          .isThrownBy(generate(out -> out.emit(null))::hasNext)
          .withMessage("item");
      queue.join();
    });
  }

  @Test
  void aConditionNeedsALock() {
    assertThatNullPointerException().isThrownBy(() -> new AsyncCondition(null)).withMessage("lock");
  }

  @Test
  void countsOutOfRangeAreRefusedByName() throws Exception {
    virtually(() -> {
      assertIllegal("permits", () -> new AsyncSemaphore(-1));
      assertIllegal("count", () -> new AsyncCondition().signal(-1));
      assertIllegal("maxConcurrency", () -> mapConcurrent(List.of(1), 0, item -> item));
      assertIllegal("at least one", () -> race(List.of()));
      assertIllegal("at least one", () -> waitUntil(ALL_COMPLETED, List.of(), null));
    });
  }

  private static void assertIllegal(String text, Executable call) {
    assertThat(assertThrows(IllegalArgumentException.class, call)).hasMessageContaining(text);
  }

  private void assertNullIsRefused(Class<?> type, Object target) {
    int checked = 0;
    for (Method method : type.getMethods()) {
      Parameter[] parameters = method.getParameters();
      for (int i = 0; i < parameters.length; i++) {
        if (needsValue(parameters[i]) && !method.getName().equals("compareTo")) {
          Object[] arguments = Stream.of(parameters).map(this::sampleFor).toArray();
          arguments[i] = null;
          assertThatThrownBy(() -> method.invoke(target, arguments), "%d of %s", i, method)
              .cause()
              .isInstanceOf(NullPointerException.class)
              .hasMessageMatching("\\w+|The operand at index \\d is null.");
          checked++;
        }
      }
    }
    assertThat(checked).isPositive();
  }

  /** An {@code Object} is a future's value, or the argument of {@code equals}. */
  private static boolean needsValue(Parameter parameter) {
    return !parameter.getType().isPrimitive()
        && parameter.getType() != Object.class
        && !parameter.getAnnotatedType().isAnnotationPresent(Nullable.class);
  }

  /** Returns a valid argument. Any function among them adds to the trace if it is called. */
  private Object sampleFor(Parameter parameter) {
    Class<?> type = parameter.getType();
    EventLoop loop = EventLoop.current();
    List<Object> samples = List.of(
        "name",
        ofSeconds(1),
        TimeSource.virtual(),
        ALL_COMPLETED,
        loop.time(),
        failure,
        new Awaitable<?>[0],
        List.of(loop.createFuture()));
    for (Object sample : samples) {
      if (type.isInstance(sample)) {
        return sample;
      }
    }
    if (type == int.class) {
      return 1;
    }
    return Proxy.newProxyInstance(
        getClass().getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
          if (method.isDefault()) {
            return InvocationHandler.invokeDefault(proxy, method, arguments);
          }
          trace.add(method + " for " + parameter.getDeclaringExecutable());
          return null;
        });
  }
}
