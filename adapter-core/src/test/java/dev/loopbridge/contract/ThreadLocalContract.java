package dev.loopbridge.contract;

import static dev.loopbridge.Async.await;
import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.run;
import static dev.loopbridge.Async.toThread;
import static dev.loopbridge.contract.Steps.turns;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import dev.loopbridge.Coroutine;
import dev.loopbridge.EventLoop;
import dev.loopbridge.Task;
import dev.loopbridge.contract.Form.AwaitForm;
import dev.loopbridge.contract.Form.BuilderForm;
import dev.loopbridge.contract.Form.LoopBuilder;
import io.micrometer.context.ContextRegistry;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.reactivestreams.Publisher;

/** That the ThreadLocals registered with Micrometer follow a body wherever its work goes. */
public abstract class ThreadLocalContract extends BridgeFixture {
  protected static final String KEY = "traceId";
  protected static final ThreadLocal<String> TRACE_ID = new ThreadLocal<>();

  protected ThreadLocalContract(Bridge bridge) {
    super(bridge);
  }

  /** Subscribes to {@code publisher} in the way by which this library passes on a trace id. */
  protected abstract Probe subscribeWithTraceId(String id, Publisher<Integer> publisher);

  @BeforeEach
  protected final void register() {
    ContextRegistry.getInstance().registerThreadLocalAccessor(KEY, TRACE_ID);
    afterTest(() -> ContextRegistry.getInstance().removeThreadLocalAccessor(KEY));
  }

  @OnEach(crossed = false)
  void theBodyKeepsItsTraceIdAcrossAnAwait(BuilderForm builder, Timing timing) {
    AwaitForm form = bridge.all(AwaitForm.class).get(0);
    Coroutine<Integer> body = () -> {
      log("before");
      form.await(timing.apply(Source.of(1)));
      return log("after");
    };

    subscribeWithTraceId("a", builder.of(body));

    assertFinalTrace("before: a", "after: a", "onComplete");
  }

  @OnEach(crossed = false)
  void eachTaskOfTheBodyHasItsTraceId(BuilderForm builder, Nesting nesting) {
    Coroutine<Integer> body = () -> {
      nesting.run(() -> log("task"));
      return toThread(() -> log("toThread"));
    };

    subscribeWithTraceId("a", builder.of(body));

    assertFinalTrace("task: a", "toThread: a", "onComplete");
  }

  @OnEach
  void aTaskGetsACopyOfWhatItsCreatorHadAtThatMoment(BuilderForm builder) {
    Coroutine<Integer> child = () -> {
      log("child");
      TRACE_ID.set("the child's");
      return RESULT;
    };
    Coroutine<Integer> body = () -> {
      TRACE_ID.set("b");
      Task<Integer> task = createTask(child);
      TRACE_ID.set("c");
      await(task);
      return log("body");
    };

    subscribeWithTraceId("a", builder.of(body));

    assertFinalTrace("child: b", "body: c", "onComplete");
  }

  @OnEach
  void aLoopCallbackNeverSeesATasksTraceId(BuilderForm builder) {
    Coroutine<Integer> body = () -> {
      EventLoop.current().callSoon(() -> log("callback"));
      createTask(() -> RESULT).addDoneCallback(task -> log("done callback"));
      turns();
      return log("body");
    };

    subscribeWithTraceId("a", builder.of(body));

    assertFinalTrace("callback: null", "done callback: null", "body: a", "onComplete");
  }

  @OnEach
  void subscriptionsOfASharedLoopKeepTheirOwnTraceIds(LoopBuilder builder) {
    Gate gate = new Gate();
    EventLoop shared = EventLoop.create();
    Function<String, Probe> start = id -> subscribeWithTraceId(id, builder.of(shared, () -> {
      gate.suspend();
      assertEquals(id, TRACE_ID.get());
      return RESULT;
    }));
    List<Probe> probes = Stream.of("a", "b").map(start).toList();

    gate.open();

    probes.forEach(Probe::completion);
  }

  @OnEach
  void noTraceIdIsLeftOnTheThreadsThatSubscribeAndSignal(AwaitForm form) {
    Source source = Source.manual();
    Coroutine<Integer> body = () -> {
      traceOnceSuspended("waiting");
      form.await(source);
      return RESULT;
    };
    Probe probe = subscribeWithTraceId("a", bridge.all(BuilderForm.class).get(0).of(body));
    trace.blockUntil("waiting");

    source.emitAndComplete();
    probe.completion();

    assertNull(TRACE_ID.get());
  }

  @Test
  void runPassesOnItsCallersTraceId() throws Exception {
    TRACE_ID.set("a");
    try {
      run(() -> await(createTask(() -> log("task"))));
      log("caller");
    } finally {
      TRACE_ID.remove();
    }

    trace.assertIs("task: a", "caller: a");
  }

  protected final Integer log(String where) {
    trace.add(where + ": " + TRACE_ID.get());
    return RESULT;
  }
}
