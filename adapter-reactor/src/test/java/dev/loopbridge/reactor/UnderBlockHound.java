package dev.loopbridge.reactor;

import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.gather;
import static dev.loopbridge.Async.sleep;
import static dev.loopbridge.Async.toThread;
import static dev.loopbridge.Async.withTimeout;
import static dev.loopbridge.contract.Steps.turns;
import static dev.loopbridge.reactor.ReactorBridge.awaitList;
import static dev.loopbridge.reactor.ReactorBridge.awaitSingle;
import static dev.loopbridge.reactor.ReactorBridge.flux;
import static dev.loopbridge.reactor.ReactorBridge.mono;
import static dev.loopbridge.reactor.ReactorBridge.toFlux;
import static dev.loopbridge.reactor.ReactorBridge.toFluxInOrder;
import static dev.loopbridge.reactor.ReactorBridge.toFuture;
import static dev.loopbridge.reactor.ReactorBridge.toMono;
import static dev.loopbridge.reactor.ReactorBridge.within;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.loopbridge.CancelledError;
import dev.loopbridge.Coroutine;
import dev.loopbridge.EventLoop;
import dev.loopbridge.Future;
import dev.loopbridge.contract.Source;
import dev.loopbridge.contract.Steps;
import io.micrometer.context.ContextRegistry;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import reactor.blockhound.BlockHound;
import reactor.blockhound.BlockingOperationError;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

/**
 * A program that uses the bridge from Reactor's non-blocking threads alone, from its very first
 * class on, and prints the blocking calls that BlockHound sees there.
 */
final class UnderBlockHound {
  private static final int THREADS = 4;
  private static final int ROUNDS = Integer.getInteger("stress.rounds", 100);
  private static final Duration LONG = Duration.ofHours(1);

  // Collected and not thrown, as the library would report or swallow an error in some places.
  private static final ConcurrentLinkedQueue<Throwable> BLOCKED = new ConcurrentLinkedQueue<>();
  private static final ThreadLocal<String> USER = new ThreadLocal<>();

  private UnderBlockHound() {}

  public static void main(String[] arguments) {
    BlockHound.install(builder ->
        builder.blockingMethodCallback(method -> BLOCKED.add(new BlockingOperationError(method))));
    Scheduler threads = Schedulers.newParallel("non-blocking", THREADS, true);

    useEverything(threads);
    ContextRegistry.getInstance().registerThreadLocalAccessor("user", USER);
    useEverything(threads);
    System.out.println("Blocking calls: " + takeBlockingCalls());

    Mono<Integer> badCancel = Mono.<Integer>never().doOnCancel(UnderBlockHound::block);
    cancelOnceSubscribed(badCancel, source -> mono(() -> awaitSingle(source)), threads)
        .block();
    System.out.println("Caught in a cancel hook: " + !takeBlockingCalls().isEmpty());

    mono(() -> awaitSingle(Flux.just(1, 2).hide().publishOn(threads)))
        .doOnDiscard(Integer.class, item -> block())
        .onErrorComplete()
        .block();
    System.out.println("Caught in a discard hook: " + !takeBlockingCalls().isEmpty());
  }

  private static void useEverything(Scheduler threads) {
    List<Function<Scheduler, Mono<?>>> uses = List.of(
        UnderBlockHound::signalValues,
        UnderBlockHound::wakeALoopThatHasTimers,
        UnderBlockHound::requestOneByOne,
        UnderBlockHound::cancelASleeper,
        UnderBlockHound::cancelDuringACleanUp,
        UnderBlockHound::failAfterTheCancel,
        UnderBlockHound::failUnwatched,
        UnderBlockHound::viewATask);
    for (Function<Scheduler, Mono<?>> use : uses) {
      Flux.range(0, ROUNDS)
          .flatMap(round -> Mono.defer(() -> use.apply(threads)).subscribeOn(threads), 16)
          .blockLast(Steps.PATIENCE);
    }
  }

  private static Mono<?> signalValues(Scheduler threads) {
    Mono<Integer> one = Mono.just(1).publishOn(threads);
    return mono(() -> {
      awaitList(Flux.range(0, 300).publishOn(threads));
      gather(toFuture(one), toFuture(one)).await();
      return within(attempt -> attempt.subscribeOn(threads), () -> awaitSingle(one));
    });
  }

  /** The signalling thread finds nothing to run, and is the one that sets the loop's alarm. */
  private static Mono<?> wakeALoopThatHasTimers(Scheduler threads) {
    return Mono.defer(() -> {
      EventLoop loop = EventLoop.create();
      for (int i = 0; i < 20; i++) {
        loop.callLater(LONG, () -> {}).cancel();
      }
      return mono(
          loop, () -> withTimeout(LONG, () -> awaitSingle(Mono.just(1).publishOn(threads))));
    });
  }

  private static Mono<?> requestOneByOne(Scheduler threads) {
    Flux<Integer> emitted = flux(out -> {
      for (int i = 0; i < 5; i++) {
        out.emit(i);
      }
    });
    List<Coroutine<Integer>> work = List.of(() -> 1, () -> 2);
    return Flux.concat(emitted, toFlux(work), toFluxInOrder(work))
        .publishOn(threads, 1)
        .then();
  }

  private static Mono<?> cancelASleeper(Scheduler threads) {
    return cancelOnceSubscribed(
        Mono.never(),
        source -> mono(() -> {
          createTask(() -> sleep(LONG));
          createTask(() -> toThread(() -> new CountDownLatch(1).await(1, TimeUnit.HOURS)));
          turns();
          return awaitSingle(source);
        }),
        threads);
  }

  /** The cancelling thread sets the timer that limits how long the clean-up may take. */
  private static Mono<?> cancelDuringACleanUp(Scheduler threads) {
    Sinks.One<Integer> cleanUp = Sinks.one();
    Function<Mono<Integer>, Mono<?>> body = source -> mono(() -> withTimeout(Duration.ZERO, () -> {
      try {
        sleep(LONG);
      } catch (CancelledError timedOut) {
        awaitSingle(source);
      }
    }));
    return cancelOnceSubscribed(cleanUp.asMono(), body, threads)
        .doOnSuccess(cancelled -> cleanUp.tryEmitValue(1));
  }

  /** Such an error is logged, which may be the first use of the logging system. */
  private static Mono<?> failAfterTheCancel(Scheduler threads) {
    Source source = Source.manual();
    return cancelOnceSubscribed(Mono.fromDirect(source), s -> mono(() -> awaitSingle(s)), threads)
        .doOnSuccess(cancelled -> source.fail(new IOException("aborted")));
  }

  /** A failure that nobody awaits yet is watched for its collection. */
  private static Mono<?> failUnwatched(Scheduler threads) {
    return mono(() -> {
      Sinks.One<Integer> sink = Sinks.one();
      Future<Integer> future = toFuture(sink.asMono());
      awaitSingle(Mono.fromCallable(() -> sink.tryEmitError(new IOException("early")))
          .subscribeOn(threads));
      assertThrows(IOException.class, future::await);
    });
  }

  private static Mono<?> viewATask(Scheduler threads) {
    return toMono(EventLoop.create().createTask(() -> 1)).publishOn(threads);
  }

  /** Subscribes to {@code body}, and cancels that once it has subscribed to {@code source}. */
  private static Mono<?> cancelOnceSubscribed(
      Mono<Integer> source, Function<Mono<Integer>, Mono<?>> body, Scheduler threads) {
    Sinks.Empty<Void> suspended = Sinks.empty();
    Disposable subscription = body.apply(
            source.doOnRequest(n -> EventLoop.current().callSoon(suspended::tryEmitEmpty)))
        .subscribe();
    return suspended.asMono().publishOn(threads).doOnSuccess(nothing -> subscription.dispose());
  }

  private static void block() {
    LockSupport.parkNanos(1);
  }

  private static Set<String> takeBlockingCalls() {
    Set<String> stacks = new HashSet<>();
    for (Throwable call = BLOCKED.poll(); call != null; call = BLOCKED.poll()) {
      StringWriter stack = new StringWriter();
      call.printStackTrace(new PrintWriter(stack));
      stacks.add(stack.toString());
    }
    return stacks;
  }
}
