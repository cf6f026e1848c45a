package dev.loopbridge.reactor;

import static dev.loopbridge.reactor.ReactorBridge.mono;

import dev.loopbridge.Coroutine;
import dev.loopbridge.EventLoop;
import dev.loopbridge.migration.Idioms;
import dev.loopbridge.migration.MigrationSuite;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Hooks;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Operators;
import reactor.core.scheduler.Schedulers;

class ReactorMigrationTest extends MigrationSuite {
  ReactorMigrationTest() {
    super(new ReactorForms(), new ReactorIdioms());
  }

  private static final class ReactorIdioms implements Idioms {
    private static final String HOOK = "migration";

    @Override
    public Object builder(Coroutine<Integer> body) {
      return mono(body);
    }

    @Override
    public Object builder(EventLoop loop, Coroutine<Integer> body) {
      return mono(loop, body);
    }

    @Override
    public Integer await(Object builder) throws Exception {
      return (Integer) ReactorBridge.await((Mono<?>) builder);
    }

    @Override
    public Publisher<Integer> hide(Publisher<Integer> source) {
      return Flux.from(source).hide();
    }

    @Override
    public Publisher<Integer> cache(Publisher<Integer> source) {
      return Flux.from(source).cache();
    }

    @Override
    public Publisher<Integer> refCount(Publisher<Integer> source) {
      return Flux.from(source).publish().refCount();
    }

    @Override
    public Publisher<Integer> flatMapRange(
        int count, Function<Integer, Publisher<Integer>> mapper) {
      return Flux.range(0, count).flatMap(mapper);
    }

    @Override
    public Publisher<Integer> endlessCount(Runnable onEach) {
      return Flux.generate(sink -> sink.next(1))
          .doOnNext(item -> onEach.run())
          .count()
          .map(Long::intValue);
    }

    @Override
    public AutoCloseable wrapOnAssembly() {
      Hooks.onEachOperator(HOOK, Operators.lift((source, subscriber) -> subscriber));
      return () -> Hooks.resetOnEachOperator(HOOK);
    }

    @Override
    public AutoCloseable onSchedule(UnaryOperator<Runnable> hook) {
      Schedulers.onScheduleHook(HOOK, hook);
      return () -> Schedulers.resetOnScheduleHook(HOOK);
    }

    @Override
    public AutoCloseable onNonBlockingThread(Runnable action) {
      return Schedulers.single().schedule(action)::dispose;
    }

    @Override
    public boolean signalsInStep() {
      return false;
    }
  }
}
