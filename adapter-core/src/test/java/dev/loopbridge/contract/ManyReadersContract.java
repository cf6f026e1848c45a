package dev.loopbridge.contract;

import static dev.loopbridge.Async.asCompleted;
import static dev.loopbridge.Async.await;
import static dev.loopbridge.Async.createDaemonTask;
import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.gather;
import static dev.loopbridge.Async.generate;
import static dev.loopbridge.Async.mapOrdered;
import static dev.loopbridge.Async.mapUnordered;
import static dev.loopbridge.Async.sleep;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopbridge.AsyncIterator;
import dev.loopbridge.Coroutine;
import dev.loopbridge.EventLoop;
import dev.loopbridge.Promise;
import dev.loopbridge.Task;
import dev.loopbridge.contract.Form.IteratorForm;
import dev.loopbridge.internal.task.CurrentTask;
import dev.loopbridge.internal.task.Loop;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** An item wakes few of the tasks that read one iterator, and none is left asleep beside an item. */
abstract class ManyReadersContract extends BridgeFixture {
  private static final int READERS = 100;

  /** The library's iterators, each over the numbers 1 to {@link #READERS}, one in each second. */
  enum Kind {
    MAP_UNORDERED,
    MAP_ORDERED,
    GENERATE,
    AS_COMPLETED,
    ITERATE
  }

  ManyReadersContract(Bridge bridge) {
    super(bridge);
  }

  @OnEach
  void theStepsAreLinearInTheNumberOfReaders(Kind kind) {
    inSubscription(() -> {
      Loop loop = CurrentTask.loopEvenInOperator("the test");
      AsyncIterator<?> items = open(kind);
      Coroutine<Object> readOne = items::next;
      int before = loop.progress();

      assertThat(await(gather(Collections.nCopies(READERS, readOne)))).doesNotHaveDuplicates();

      assertThat(loop.progress() - before).isLessThan(15 * READERS);
    });
  }

  @OnEach
  void aReaderThatLeavesAnItemWhereItIsWakesTheNext(Kind kind) {
    inSubscription(() -> {
      try (AsyncIterator<?> items = open(kind)) {
        createTask(items::hasNext);
        Task<?> taker = createTask(items::next);
        sleep(ofMillis(1_500));
        assertTrue(taker.isDone());
      }
    });
  }

  private AsyncIterator<?> open(Kind kind) {
    List<Integer> numbers = IntStream.rangeClosed(1, READERS).boxed().toList();
    return switch (kind) {
      case MAP_UNORDERED -> mapUnordered(numbers, 1, ManyReadersContract::inASecond);
      case MAP_ORDERED -> mapOrdered(numbers, 1, ManyReadersContract::inASecond);
      case GENERATE -> generate(out -> numbers.forEach(number -> out.emit(inASecond(number))));
      case AS_COMPLETED -> {
        List<Promise<Integer>> promises = numbers.stream()
            .map(any -> EventLoop.current().<Integer>createFuture())
            .toList();
        eachSecond(numbers, number -> promises.get(number - 1).complete(number));
        yield asCompleted(promises);
      }
      case ITERATE -> {
        Source source = Source.manual();
        eachSecond(numbers, number -> source.emit());
        yield bridge.all(IteratorForm.class).get(0).open(source, ledger);
      }
    };
  }

  private static void eachSecond(List<Integer> numbers, Consumer<Integer> action) {
    createDaemonTask(() -> numbers.forEach(number -> action.accept(inASecond(number))));
  }

  private static Integer inASecond(Integer number) {
    sleep(ofSeconds(1));
    return number;
  }
}
