package dev.loopbridge.rxjava;

import static dev.loopbridge.rxjava.RxBridge.single;

import dev.loopbridge.Coroutine;
import dev.loopbridge.contract.Form.AwaitForm;
import dev.loopbridge.contract.Form.BuilderForm;
import dev.loopbridge.contract.OnEach;
import dev.loopbridge.contract.Probe;
import dev.loopbridge.contract.ThreadLocalContract;
import io.reactivex.rxjava3.core.Flowable;
import org.reactivestreams.Publisher;

class RxThreadLocalTest extends ThreadLocalContract {
  RxThreadLocalTest() {
    super(new RxForms());
  }

  @Override
  protected Probe subscribeWithTraceId(String id, Publisher<Integer> publisher) {
    TRACE_ID.set(id);
    try {
      return subscribe(publisher);
    } finally {
      TRACE_ID.remove();
    }
  }

  @OnEach(crossed = false)
  void aNestedBodyHasTheTraceIdOfTheTaskThatAwaitsIt(AwaitForm form, BuilderForm inner) {
    Coroutine<Integer> body = () -> {
      TRACE_ID.set("b");
      form.await(Flowable.fromPublisher(inner.of(() -> log("inner"))).defaultIfEmpty(1));
      return RESULT;
    };

    subscribeWithTraceId("a", single(body).toFlowable());

    assertFinalTrace("inner: b", "onComplete");
  }
}
