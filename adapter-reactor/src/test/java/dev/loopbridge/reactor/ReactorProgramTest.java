package dev.loopbridge.reactor;

import static dev.loopbridge.reactor.ReactorBridge.await;
import static dev.loopbridge.reactor.ReactorBridge.flux;
import static dev.loopbridge.reactor.ReactorBridge.mono;

import dev.loopbridge.AsyncFunction;
import dev.loopbridge.Coroutine;
import dev.loopbridge.EventLoop;
import dev.loopbridge.Producer;
import dev.loopbridge.programs.Dialect;
import dev.loopbridge.programs.ProgramSuite;
import java.util.function.Consumer;
import java.util.function.Function;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Mono;

class ReactorProgramTest extends ProgramSuite {
  ReactorProgramTest() {
    super(new ReactorForms(), new InReactor());
  }

  private static final class InReactor implements Dialect {
    @Override
    public boolean discards() {
      return true;
    }

    @Override
    public Publisher<Integer> builder(
        EventLoop loop, Coroutine<Integer> body, Consumer<Object> onDiscard) {
      return mono(loop, body).doOnDiscard(Object.class, onDiscard);
    }

    @Override
    public Integer awaitBuilder(Coroutine<Integer> body) throws Exception {
      return await(mono(body));
    }

    @Override
    public Integer usingBuilder(
        Coroutine<Integer> acquire,
        AsyncFunction<Integer, Integer> use,
        Function<Integer, Publisher<Integer>> release)
        throws Exception {
      return ReactorBridge.using(mono(acquire), use, release);
    }

    @Override
    public Publisher<Integer> valueBehindOperators(
        Coroutine<Integer> body, Runnable before, Runnable after) {
      return mono(body).doOnCancel(before).doFinally(signal -> after.run());
    }

    @Override
    public Publisher<Integer> itemsBehindOperators(
        Producer<Integer> body, Runnable before, Runnable after) {
      return flux(body).doOnCancel(before).doFinally(signal -> after.run());
    }

    @Override
    public Integer within(Operator operator, Consumer<Throwable> onRetry, Coroutine<Integer> body)
        throws Exception {
      return ReactorBridge.within(
          attempt -> switch (operator) {
            case RUNS_IT -> attempt;
            case RETRIES_IT -> attempt.doOnError(onRetry).onErrorResume(error -> attempt);
            case RACES_TWO -> Mono.firstWithSignal(attempt, attempt);
          },
          body);
    }
  }
}
