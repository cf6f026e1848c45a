package dev.loopbridge.test;

import static dev.loopbridge.Async.await;
import static dev.loopbridge.Async.sleep;
import static dev.loopbridge.Async.withTimeout;
import static dev.loopbridge.Async.zip;
import static dev.loopbridge.rxjava.RxBridge.await;
import static dev.loopbridge.rxjava.RxBridge.awaitFirst;
import static dev.loopbridge.rxjava.RxBridge.awaitList;
import static dev.loopbridge.rxjava.RxBridge.completable;
import static dev.loopbridge.rxjava.RxBridge.flowable;
import static dev.loopbridge.rxjava.RxBridge.forEach;
import static dev.loopbridge.rxjava.RxBridge.iterate;
import static dev.loopbridge.rxjava.RxBridge.maybe;
import static dev.loopbridge.rxjava.RxBridge.single;
import static dev.loopbridge.rxjava.RxBridge.toFuture;
import static dev.loopbridge.test.MigrationCheck.compare;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loopbridge.rxjava.RxBridge;
import io.reactivex.rxjava3.core.BackpressureStrategy;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.core.Maybe;
import io.reactivex.rxjava3.core.Observable;
import io.reactivex.rxjava3.core.Scheduler;
import io.reactivex.rxjava3.core.Single;
import io.reactivex.rxjava3.schedulers.Schedulers;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

/** RxJava's five types, its timers and its schedulers. */
class RxPairsTest extends Pairs {
  interface Bank {
    Single<Long> balance(String account);

    Maybe<String> owner(String account);

    Completable notify(String owner);

    Flowable<Long> payments(String account);

    Observable<String> alerts();
  }

  private static final Bank BANK = new Bank() {
    @Override
    public Single<Long> balance(String account) {
      return Single.just(120L).subscribeOn(Schedulers.io());
    }

    @Override
    public Maybe<String> owner(String account) {
      return Maybe.just("ada").delay(30, MILLISECONDS);
    }

    @Override
    public Completable notify(String owner) {
      return Completable.complete();
    }

    @Override
    public Flowable<Long> payments(String account) {
      return Flowable.just(5L, 70L, 9L);
    }

    @Override
    public Observable<String> alerts() {
      return Observable.just("low", "high");
    }
  };

  private static final ExecutorService POOL = Executors.newFixedThreadPool(2);

  @AfterAll
  static void closePool() {
    POOL.shutdown();
  }

  private static <T> MigrationCheck onBank(
      Function<Bank, Flowable<T>> chain, Function<Bank, Flowable<T>> body) {
    return compare(
        probe -> chain.apply(probe.watch(Bank.class, BANK)),
        probe -> body.apply(probe.watch(Bank.class, BANK)));
  }

  @Test
  void aSingleIsNeverEmpty() {
    right(onBank(
        bank -> bank.balance("a").zipWith(bank.balance("b"), Long::sum).toFlowable(),
        bank -> single(
                () -> zip(toFuture(bank.balance("a")), toFuture(bank.balance("b")), Long::sum))
            .toFlowable()));
  }

  @Test
  void singlesInTurnInPlaceOfZipAreWrong() {
    wrong(
        onBank(
            bank -> bank.balance("a").zipWith(bank.balance("b"), Long::sum).toFlowable(),
            bank -> single(() -> await(bank.balance("a")) + await(bank.balance("b")))
                .toFlowable()),
        "With no fault, the chain calls bank.balance(\"b\"), but the body does so only later.");
  }

  @Test
  void aMaybeThatIsCheckedForNullIsRight() {
    right(onBank(
        bank -> bank.owner("a").flatMapCompletable(bank::notify).toFlowable(),
        bank -> completable(() -> {
              String owner = await(bank.owner("a"));
              if (owner != null) {
                await(bank.notify(owner));
              }
            })
            .toFlowable()));
  }

  @Test
  void aMaybeThatIsNotCheckedIsWrong() {
    wrong(
        onBank(
            bank -> bank.owner("a").flatMapCompletable(bank::notify).toFlowable(),
            bank ->
                completable(() -> await(bank.notify(await(bank.owner("a"))))).toFlowable()),
        "When bank.owner(\"a\") is empty, the chain completes empty, but the body calls bank.notify(null).");
  }

  @Test
  void aCompletableWhoseErrorWasIgnoredIsWrongWithoutACatch() {
    wrong(
        onBank(
            bank ->
                bank.notify("ada").onErrorComplete().andThen(bank.owner("a")).toFlowable(),
            bank -> maybe(() -> {
                  await(bank.notify("ada"));
                  return await(bank.owner("a"));
                })
                .toFlowable()),
        "When bank.notify(\"ada\") fails with RuntimeException, the chain calls bank.owner(\"a\"), but the body fails with RuntimeException(\"bank.notify failed\").");
  }

  @Test
  void aLoopOverAFlowableIsRight() {
    right(onBank(
        bank -> bank.payments("a").reduce(0L, Long::sum).toFlowable(),
        bank -> single(() -> {
              long sum = 0;
              for (long payment : iterate(bank.payments("a"))) {
                sum += payment;
              }
              return sum;
            })
            .toFlowable()));
  }

  @Test
  void aFlowableThatIsCollectedFirstLosesItsItemsOnAnError() {
    wrong(
        onBank(
            bank -> bank.payments("a"),
            bank -> flowable(out -> awaitList(bank.payments("a")).forEach(out::emit))),
        "When bank.payments(\"a\") fails with RuntimeException after its first item, the chain emits 5, but the body does not.");
  }

  @Test
  void forEachOverAnObservableIsRight() {
    right(onBank(
        bank ->
            bank.alerts().concatMapSingle(bank::balance).toFlowable(BackpressureStrategy.BUFFER),
        bank -> RxBridge.<Long>observable(
                out -> forEach(bank.alerts(), alert -> out.emit(await(bank.balance(alert)))))
            .toFlowable(BackpressureStrategy.BUFFER)));
  }

  @Test
  void awaitFirstOfAnObservableIsWrongForFirstElement() {
    wrong(
        onBank(
            bank -> bank.alerts().firstElement().toFlowable(),
            bank -> maybe(() -> awaitFirst(bank.alerts())).toFlowable()),
        "When bank.alerts() is empty, the chain completes empty, but the body fails with NoSuchElementException.");
  }

  @Test
  void withTimeoutIsRightForTimeout() {
    right(onBank(
        bank -> bank.owner("a").timeout(1, SECONDS).toFlowable(),
        bank ->
            maybe(() -> withTimeout(ofSeconds(1), () -> await(bank.owner("a")))).toFlowable()));
  }

  @Test
  void aSchedulerOfAnExecutorIsVirtualToo() {
    Scheduler own = Schedulers.from(POOL);
    right(onBank(
        bank -> bank.balance("a")
            .subscribeOn(own)
            .observeOn(own)
            .delay(1_000, SECONDS, own)
            .toFlowable(),
        bank -> single(() -> {
              long balance = await(bank.balance("a"));
              sleep(ofSeconds(1_000));
              return balance;
            })
            .toFlowable()));
  }

  @Test
  void aFixedDelayInPlaceOfAFixedRateShowsOnlyWithAnUnansweredCall() {
    wrong(
        onBank(
            bank -> Flowable.interval(5, SECONDS)
                .onBackpressureDrop()
                .concatMapSingle(tick -> bank.balance("a")),
            bank -> flowable(out -> {
              while (true) {
                sleep(ofSeconds(5));
                out.emit(await(bank.balance("a")));
              }
            })),
        "When call 2 of bank.balance(\"a\") never answers, the chain calls bank.balance(\"a\") 5 s after it calls bank.balance(\"a\"), but the body does so 5 s after it emits 120.");
  }

  @Test
  void eachTypeCanBeASource() {
    Function<Probe, Flowable<Object>> sources = probe -> Flowable.concatArray(
        probe.source("single", Single.just(1)).toFlowable(),
        probe.source("maybe", Maybe.just(2)).toFlowable(),
        probe.source("completable", Completable.complete()).toFlowable(),
        probe.source("flowable", Flowable.just(3)),
        probe.source("observable", Observable.just(4)).toFlowable(BackpressureStrategy.BUFFER));
    String report = wrong(
        compare(sources::apply, probe -> sources.apply(probe).onErrorComplete()),
        "When single fails with RuntimeException, the chain fails with RuntimeException(\"single failed\"), but the body completes empty.");
    assertThat(report)
        .contains("\"single\"", "\"maybe\"", "\"completable\"", "\"flowable\"", "\"observable\"");
  }
}
