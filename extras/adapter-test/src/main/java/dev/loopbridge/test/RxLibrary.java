package dev.loopbridge.test;

import dev.loopbridge.test.SourceType.Values;
import io.reactivex.rxjava3.core.BackpressureStrategy;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.core.Maybe;
import io.reactivex.rxjava3.core.Observable;
import io.reactivex.rxjava3.core.Scheduler;
import io.reactivex.rxjava3.core.Single;
import io.reactivex.rxjava3.functions.Function;
import io.reactivex.rxjava3.parallel.ParallelFlowable;
import io.reactivex.rxjava3.plugins.RxJavaPlugins;
import io.reactivex.rxjava3.schedulers.Schedulers;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * RxJava's part in a check. Its handlers give the standard schedulers. Any other, such as one of
 * {@code Schedulers.from}, is replaced in each operator that takes it.
 */
@SuppressWarnings("rawtypes") // Class literals are raw, and so are the types of RxJava's hooks.
record RxLibrary(Deque<Runnable> undo) implements Library {
  @Override
  public List<SourceType<?>> sourceTypes() {
    return List.of(
        new SourceType<>(Single.class, Values.ONE, Single::toFlowable, Single::fromPublisher),
        new SourceType<>(Maybe.class, Values.AT_MOST_ONE, Maybe::toFlowable, Maybe::fromPublisher),
        new SourceType<>(
            Completable.class, Values.NONE, Completable::toFlowable, Completable::fromPublisher),
        new SourceType<>(Flowable.class, Values.MANY, items -> items, Flowable::fromPublisher),
        new SourceType<>(
            Observable.class,
            Values.MANY,
            items -> items.toFlowable(BackpressureStrategy.MISSING),
            Observable::fromPublisher));
  }

  @Override
  public void takeOverSchedulers() {
    handle(
        RxJavaPlugins.getComputationSchedulerHandler(),
        RxJavaPlugins::setComputationSchedulerHandler);
    handle(RxJavaPlugins.getIoSchedulerHandler(), RxJavaPlugins::setIoSchedulerHandler);
    handle(RxJavaPlugins.getSingleSchedulerHandler(), RxJavaPlugins::setSingleSchedulerHandler);
    handle(
        RxJavaPlugins.getNewThreadSchedulerHandler(), RxJavaPlugins::setNewThreadSchedulerHandler);
    this.<Single>hook(RxJavaPlugins.getOnSingleAssembly(), RxJavaPlugins::setOnSingleAssembly);
    this.<Maybe>hook(RxJavaPlugins.getOnMaybeAssembly(), RxJavaPlugins::setOnMaybeAssembly);
    this.<Completable>hook(
        RxJavaPlugins.getOnCompletableAssembly(), RxJavaPlugins::setOnCompletableAssembly);
    this.<Flowable>hook(
        RxJavaPlugins.getOnFlowableAssembly(), RxJavaPlugins::setOnFlowableAssembly);
    this.<Observable>hook(
        RxJavaPlugins.getOnObservableAssembly(), RxJavaPlugins::setOnObservableAssembly);
    this.<ParallelFlowable>hook(
        RxJavaPlugins.getOnParallelAssembly(), RxJavaPlugins::setOnParallelAssembly);
  }

  @Override
  public void takeOverSchedulerOf(Object operator) {
    Fields.replace(
        operator,
        Scheduler.class,
        real -> real == Schedulers.trampoline() ? real : new RxScheduler(real),
        undo);
  }

  private void handle(
      @Nullable Function<? super Scheduler, ? extends Scheduler> before,
      Consumer<@Nullable Function<? super Scheduler, ? extends Scheduler>> setter) {
    setter.accept(RxScheduler::new);
    undo.add(() -> setter.accept(before));
  }

  private <S> void hook(
      @Nullable Function<? super S, ? extends S> before,
      Consumer<@Nullable Function<? super S, ? extends S>> setter) {
    setter.accept(operator -> {
      takeOverSchedulerOf(operator);
      return before == null ? operator : before.apply(operator);
    });
    undo.add(() -> setter.accept(before));
  }
}
