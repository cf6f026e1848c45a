package dev.loopbridge.rxjava;

import static dev.loopbridge.rxjava.RxBridge.await;
import static dev.loopbridge.rxjava.RxBridge.flowable;
import static dev.loopbridge.rxjava.RxBridge.maybe;
import static dev.loopbridge.rxjava.RxBridge.single;

import dev.loopbridge.AsyncFunction;
import dev.loopbridge.Coroutine;
import dev.loopbridge.EventLoop;
import dev.loopbridge.Producer;
import dev.loopbridge.programs.Dialect;
import dev.loopbridge.programs.ProgramSuite;
import io.reactivex.rxjava3.core.Completable;
import java.util.function.Consumer;
import java.util.function.Function;
import org.reactivestreams.Publisher;

class RxProgramTest extends ProgramSuite {
  RxProgramTest() {
    super(new RxForms(), new InRxJava());
  }

  private static final class InRxJava implements Dialect {
    @Override
    public boolean discards() {
      return false;
    }

    @Override
    public Publisher<Integer> builder(
        EventLoop loop, Coroutine<Integer> body, Consumer<Object> onDiscard) {
      return single(loop, body).toFlowable();
    }

    @Override
    public Integer awaitBuilder(Coroutine<Integer> body) throws Exception {
      return await(single(body));
    }

    @Override
    public Integer usingBuilder(
        Coroutine<Integer> acquire,
        AsyncFunction<Integer, Integer> use,
        Function<Integer, Publisher<Integer>> release)
        throws Exception {
      return RxBridge.using(
          single(acquire), use, resource -> Completable.fromPublisher(release.apply(resource)));
    }

    @Override
    public Publisher<Integer> valueBehindOperators(
        Coroutine<Integer> body, Runnable before, Runnable after) {
      return single(body).toFlowable().doOnCancel(before::run).doFinally(after::run);
    }

    @Override
    public Publisher<Integer> itemsBehindOperators(
        Producer<Integer> body, Runnable before, Runnable after) {
      return flowable(body).doOnCancel(before::run).doFinally(after::run);
    }

    /** This bridge has no {@code within}. */
    @Override
    public Integer within(Operator operator, Consumer<Throwable> onRetry, Coroutine<Integer> body)
        throws Exception {
      return await(maybe(EventLoop.current(), body));
    }
  }
}
