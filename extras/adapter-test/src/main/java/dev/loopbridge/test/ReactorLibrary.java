package dev.loopbridge.test;

import dev.loopbridge.test.SourceType.Values;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ThreadFactory;
import org.reactivestreams.Publisher;
import org.reactivestreams.Subscriber;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Hooks;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

/**
 * Reactor's part in a check. Its factory gives the schedulers that are asked for during the check. A
 * scheduler from before, such as one in a static field, is replaced in each operator that takes it.
 */
record ReactorLibrary(Deque<Runnable> undo) implements Library {
  private static final String HOOK = ReactorLibrary.class.getName();

  @Override
  public List<SourceType<?>> sourceTypes() {
    return List.of(
        new SourceType<>(Mono.class, Values.AT_MOST_ONE, mono -> mono, Mono::fromDirect),
        new SourceType<>(Flux.class, Values.MANY, flux -> flux, Flux::from));
  }

  @Override
  public void takeOverSchedulers() {
    Schedulers.Snapshot before = Schedulers.setFactoryWithSnapshot(new VirtualFactory());
    undo.add(() -> Schedulers.resetFrom(before));
    Hooks.onEachOperator(HOOK, operator -> {
      takeOverSchedulerOf(operator);
      return operator;
    });
    undo.add(() -> Hooks.resetOnEachOperator(HOOK));
  }

  @Override
  public void takeOverSchedulerOf(Object operator) {
    Fields.replace(
        operator,
        Scheduler.class,
        real -> real == Schedulers.immediate() ? real : new ReactorScheduler(() -> real),
        undo);
  }

  @Override
  public Publisher<?> inContextOf(Subscriber<?> reader, Publisher<?> answer) {
    return reader instanceof CoreSubscriber<?> core
        ? Flux.from(answer).contextWrite(core.currentContext())
        : answer;
  }

  private static final class VirtualFactory implements Schedulers.Factory {
    @Override
    public Scheduler newBoundedElastic(int cap, int queueCap, ThreadFactory threads, int ttl) {
      return new ReactorScheduler(
          () -> Schedulers.Factory.super.newBoundedElastic(cap, queueCap, threads, ttl));
    }

    @Override
    public Scheduler newThreadPerTaskBoundedElastic(int cap, int queueCap, ThreadFactory threads) {
      return new ReactorScheduler(
          () -> Schedulers.Factory.super.newThreadPerTaskBoundedElastic(cap, queueCap, threads));
    }

    @Override
    public Scheduler newParallel(int parallelism, ThreadFactory threads) {
      return new ReactorScheduler(() -> Schedulers.Factory.super.newParallel(parallelism, threads));
    }

    @Override
    public Scheduler newSingle(ThreadFactory threads) {
      return new ReactorScheduler(() -> Schedulers.Factory.super.newSingle(threads));
    }
  }
}
