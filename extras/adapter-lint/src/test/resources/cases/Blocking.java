import static dev.loopbridge.Async.*;
import static dev.loopbridge.reactor.ReactorBridge.*;
import static dev.loopbridge.rxjava.RxBridge.*;

import dev.loopbridge.*;
import dev.loopbridge.sync.*;
import io.reactivex.rxjava3.core.*;
import java.util.*;
import java.util.function.*;
import reactor.core.publisher.*;

class Blocking extends Shop {
  Mono<String> blockInABuilder() {
    return mono(() -> repo.find("a").block()); // error: block() blocks the event loop
  }

  void eachReactorFormNamesItsAwait() {
    sleep(SECOND);
    repo.find("a").blockOptional(); // error: Use awaitOptional(...)
    ids.blockFirst(); // error: Use awaitFirst(...)
    ids.blockLast(SECOND); // error: Use awaitLast(...)
  }

  void eachRxFormNamesItsAwait() {
    sleep(SECOND);
    rx.find("a").blockingGet(); // error: Use await(...)
    rx.cached("a").blockingSubscribe(); // error: Use await(...)
    rx.save("a").blockingAwait(); // error: Use await(...)
    rxIds.blockingSingle(); // error: Use awaitSingle(...)
    rx.changes().blockingForEach(Shop::log); // error: Use forEach(...)
  }

  void viewThatIsReadHere() {
    sleep(SECOND);
    ids.toStream().count(); // error: Use iterate(...)
    for (String id : rxIds.blockingIterable()) { // error: Use iterate(...)
      log(id);
    }
  }

  void futureOfAPublisher() throws Exception {
    sleep(SECOND);
    repo.find("a").toFuture().join(); // error: join()
    rx.find("a").toFuture().get(); // error: get()
    rx.find("a").toCompletionStage().toCompletableFuture().join(); // error: join()
  }

  void referenceInAStream(List<Mono<String>> work) {
    sleep(SECOND);
    work.stream().map(Mono::block).toList(); // error: block()
  }

  void referenceAsATask(Mono<String> work) {
    createTask((Coroutine<String>) work::block); // error: block()
  }

  void loopCallback(EventLoop loop) {
    loop.callLater(SECOND, () -> repo.find("a").block()); // error: Start a task
  }

  Mono<String> methodUsedAsABody() {
    return mono(this::load);
  }

  private String load() {
    return repo.find("a").block(); // error: block()
  }

  static class ClassThatImplementsACoroutine implements Coroutine<String> {
    @Override
    public String await() {
      return Mono.just("a").block(); // error: block()
    }
  }

  void underToThread() throws Exception {
    toThread(() -> repo.find("a").block());
    toThread(rx.find("a")::blockingGet);
  }

  void streamUnderToThread(List<Mono<String>> work) throws Exception {
    toThread(() -> work.stream().map(Mono::block).toList());
  }

  void helperThatOnlyToThreadCalls() throws Exception {
    toThread(this::legacy);
    toThread(() -> legacy());
  }

  private String legacy() {
    return repo.find("a").block();
  }

  void onABuilderFromOutside() {
    mono(() -> await(repo.find("a"))).block();
    single(() -> await(rx.find("a"))).blockingGet();
  }

  void besideRun() throws Exception {
    run(() -> sleep(SECOND));
    repo.find("a").block();
  }

  void onAnElasticScheduler() throws Exception {
    await(Mono.fromCallable(() -> repo.find("a").block())
        .subscribeOn(reactor.core.scheduler.Schedulers.boundedElastic()));
  }

  void inAnExecutor(java.util.concurrent.Executor executor) {
    sleep(SECOND);
    executor.execute(() -> repo.find("a").block());
  }

  void viewThatAThreadReads() throws Exception {
    Iterable<String> view = ids.toIterable();
    toThread(() -> String.join(",", view));
  }

  void futureThatIsDone(java.util.concurrent.CompletableFuture<String> future) throws Exception {
    await(future);
    future.join();
  }

  void methodOfTheSameNameElsewhere(Account account) {
    sleep(SECOND);
    account.block();
  }

  private interface Account {
    void block();
  }

  void lambdaThatIsOnlyStored(List<Supplier<String>> jobs, Map<String, Runnable> named) {
    sleep(SECOND);
    jobs.add(() -> repo.find("a").block());
    named.put("a", () -> rx.save("a").blockingAwait());
  }

  void underToThreadWithAnExecutor(java.util.concurrent.Executor executor) throws Exception {
    toThread(executor, () -> repo.find("a").block());
  }
}
