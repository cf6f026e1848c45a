package dev.loopbridge.rxjava;

import static dev.loopbridge.rxjava.RxBridge.single;

import dev.loopbridge.Coroutine;
import dev.loopbridge.EventLoop;
import dev.loopbridge.migration.Idioms;
import dev.loopbridge.migration.MigrationSuite;
import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.core.Single;
import io.reactivex.rxjava3.core.SingleObserver;
import io.reactivex.rxjava3.plugins.RxJavaPlugins;
import io.reactivex.rxjava3.schedulers.Schedulers;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.reactivestreams.Publisher;

class RxMigrationTest extends MigrationSuite {
  RxMigrationTest() {
    super(new RxForms(), new RxIdioms());
  }

  private static final class RxIdioms implements Idioms {
    @Override
    public Object builder(Coroutine<Integer> body) {
      return single(body);
    }

    @Override
    public Object builder(EventLoop loop, Coroutine<Integer> body) {
      return single(loop, body);
    }

    @Override
    public Integer await(Object builder) throws Exception {
      return (Integer) RxBridge.await((Single<?>) builder);
    }

    @Override
    public Publisher<Integer> hide(Publisher<Integer> source) {
      return Flowable.fromPublisher(source).hide();
    }

    @Override
    public Publisher<Integer> cache(Publisher<Integer> source) {
      return Flowable.fromPublisher(source).cache();
    }

    @Override
    public Publisher<Integer> refCount(Publisher<Integer> source) {
      return Flowable.fromPublisher(source).publish().refCount();
    }

    @Override
    public Publisher<Integer> flatMapRange(
        int count, Function<Integer, Publisher<Integer>> mapper) {
      return Flowable.range(0, count).flatMap(mapper::apply);
    }

    @Override
    public Publisher<Integer> endlessCount(Runnable onEach) {
      return Flowable.rangeLong(0, Long.MAX_VALUE)
          .doOnNext(item -> onEach.run())
          .count()
          .map(Long::intValue)
          .toFlowable();
    }

    @Override
    public AutoCloseable wrapOnAssembly() {
      RxJavaPlugins.setOnSingleAssembly(source -> new Wrapped((Single<?>) source));
      return () -> RxJavaPlugins.setOnSingleAssembly(null);
    }

    @Override
    public AutoCloseable onSchedule(UnaryOperator<Runnable> hook) {
      RxJavaPlugins.setScheduleHandler(hook::apply);
      return () -> RxJavaPlugins.setScheduleHandler(null);
    }

    @Override
    public AutoCloseable onNonBlockingThread(Runnable action) {
      RxJavaPlugins.setFailOnNonBlockingScheduler(true);
      Schedulers.single().scheduleDirect(action);
      return () -> RxJavaPlugins.setFailOnNonBlockingScheduler(false);
    }

    @Override
    public boolean signalsInStep() {
      return true;
    }
  }

  private static final class Wrapped extends Single<Object> {
    private final Single<?> source;

    Wrapped(Single<?> source) {
      this.source = source;
    }

    @Override
    protected void subscribeActual(SingleObserver<? super Object> observer) {
      source.subscribe(observer);
    }
  }
}
