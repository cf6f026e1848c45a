package dev.loopbridge.reactor;

import static dev.loopbridge.Async.await;
import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.reactor.ReactorBridge.await;
import static dev.loopbridge.reactor.ReactorBridge.mono;
import static dev.loopbridge.reactor.ReactorBridge.within;
import static java.time.Duration.ofMillis;

import dev.loopbridge.Coroutine;
import dev.loopbridge.contract.Form.AwaitForm;
import dev.loopbridge.contract.OnEach;
import dev.loopbridge.contract.Probe;
import dev.loopbridge.contract.ThreadLocalContract;
import org.junit.jupiter.api.Test;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Hooks;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import reactor.util.context.Context;

class ReactorThreadLocalTest extends ThreadLocalContract {
  ReactorThreadLocalTest() {
    super(new ReactorForms());
  }

  @Override
  protected Probe subscribeWithTraceId(String id, Publisher<Integer> publisher) {
    return subscribe(Flux.from(publisher).contextWrite(Context.of(KEY, id)));
  }

  @OnEach
  void logsBeforeInsideAndAfterAnAwaitAndInAChildShareOneTraceId(AwaitForm form) {
    Mono<Integer> chain =
        Mono.just(1).publishOn(Schedulers.single()).handle((i, sink) -> sink.next(log("inside")));
    Coroutine<Integer> body = () -> {
      log("before");
      form.await(chain);
      log("after");
      return await(createTask(() -> log("child")));
    };

    subscribeWithTraceId("a", mono(body)).completion();
    Mono.fromCallable(() -> log("shared thread"))
        .subscribeOn(Schedulers.single())
        .block();

    assertFinalTrace(
        "before: a", "inside: a", "after: a", "child: a", "onComplete", "shared thread: null");
  }

  @OnEach
  void eachAwaitCapturesTheCurrentValueIntoTheContext(AwaitForm form) {
    Mono<Integer> traceContext = Mono.deferContextual(context -> {
      trace.add("context: " + context.get(KEY));
      return Mono.just(1);
    });
    Coroutine<Integer> body = () -> {
      form.await(traceContext);
      TRACE_ID.set("b");
      return form.await(traceContext).size();
    };

    subscribeWithTraceId("a", mono(body));

    assertFinalTrace("context: a", "context: b", "onComplete");
  }

  @Test
  void aBodyTakesItsTraceIdFromTheContextRatherThanTheSubscribingThread() {
    TRACE_ID.set("the thread's");
    try {
      subscribeWithTraceId("a", mono(() -> log("body")));
    } finally {
      TRACE_ID.remove();
    }

    assertFinalTrace("body: a", "onComplete");
  }

  @Test
  void withinSetsTheOperatorsTraceIdForItsBlockAlone() {
    Coroutine<Integer> body = () -> {
      within(m -> m.contextWrite(Context.of(KEY, "b")), () -> log("inside"));
      return log("after");
    };

    subscribeWithTraceId("a", mono(body));

    assertFinalTrace("inside: b", "after: a", "onComplete");
  }

  @OnEach
  void theSameHoldsUnderAutomaticContextPropagation(AwaitForm form) {
    Hooks.enableAutomaticContextPropagation();
    afterTest(Hooks::disableAutomaticContextPropagation);
    Mono<Integer> chain = Mono.delay(ofMillis(1)).map(tick -> log("inside"));
    Coroutine<Integer> body = () -> {
      log("before");
      form.await(chain);
      return log("after");
    };

    subscribeWithTraceId("a", mono(body));

    assertFinalTrace("before: a", "inside: a", "after: a", "onComplete");
  }
}
