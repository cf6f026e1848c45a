import static dev.loopbridge.Async.*;
import static dev.loopbridge.reactor.ReactorBridge.*;
import static dev.loopbridge.rxjava.RxBridge.*;

import dev.loopbridge.*;
import dev.loopbridge.sync.*;
import io.reactivex.rxjava3.core.*;
import java.util.*;
import java.util.function.*;
import reactor.core.publisher.*;

class Misplaced extends Shop {
  Flux<String> awaitInMap() {
    return ids.map(id -> {
      sleep(SECOND); // error: sleep() suspends, but the function given to map()
      return id;
    });
  }

  Flowable<String> awaitInAnRxOperator() {
    return rxIds.map(id -> await(rx.find(id))); // error: from flatMap
  }

  Mono<String> awaitInFromCallable() {
    return mono(() -> await(Mono.fromCallable(() -> await(repo.find("a"))))); // error: fromCallable
  }

  Flux<String> emitFromASubscriber() {
    return flux(out -> ids.subscribe(out::emit)); // error: emit()
  }

  void sleepInAVertxHandler(io.vertx.core.Vertx vertx) {
    vertx.setTimer(1, id -> sleep(SECOND)); // warning: the handler given to setTimer()
    vertx.setTimer(1, id -> completable(() -> sleep(SECOND)).subscribe());
  }

  void queueFedByAnOperator(AsyncQueue<String> queue) {
    rxIds.doOnNext(queue::put).subscribe(); // error: put()
  }

  Flux<String> methodThatSuspendsTwoCallsDown() {
    return ids.map(this::outer); // error: outer()
  }

  private String outer(String id) {
    return flag ? outer(id) : inner(id);
  }

  private String inner(String id) {
    list.forEach(each -> sleep(SECOND));
    return id;
  }

  Flux<Slow> constructorThatSuspends() {
    return ids.map(Slow::new); // error: new Slow()
  }

  private record Slow(String id) {
    Slow {
      sleep(SECOND);
    }
  }

  void streamInsideAnOperator() {
    ids.doOnNext(id -> list.stream().forEach(each -> sleep(SECOND))).subscribe(); // error: doOnNext
  }

  void iterationInAnOperator(AsyncIterator<String> items) {
    ids.subscribe(id -> {
      items.hasNext(); // error: hasNext()
      items.forEach(Shop::log); // error: forEach()
      for (String item : items) { // error: This loop suspends
        log(item);
      }
    });
  }

  void anonymousClassGivenToAnOperator() {
    ids.subscribe(new Consumer<String>() {
      @Override
      public void accept(String id) {
        sleep(SECOND); // error: subscribe()
      }
    });
  }

  void eachLoopCallback(EventLoop loop, Task<String> task, AsyncLock lock, AsyncEvent event) {
    loop.callSoon(() -> sleep(SECOND)); // error: callSoon() is a loop callback
    loop.callLater(SECOND, lock::acquire); // error: createTask(() -> ...)
    loop.callAt(loop.time(), event::await); // error: callAt()
    loop.execute(() -> sleep(SECOND)); // error: execute()
    loop.setExceptionHandler(failure -> sleep(SECOND)); // error: setExceptionHandler()
    task.addDoneCallback(done -> sleep(SECOND)); // error: addDoneCallback()
  }

  void underToThread() throws Exception {
    toThread(() -> await(repo.find("a"))); // error: Move the call before or after
  }

  void discardHook(AsyncQueue<String> spare) throws Exception {
    forEach(ids, spare::put, Shop::log); // error: the discard hook
  }

  Flux<String> builderInFlatMap() {
    return ids.flatMap(id -> mono(() -> await(repo.find(id))));
  }

  Flowable<String> methodThatReturnsABuilder() {
    return rxIds.concatMapSingle(this::lookUp);
  }

  private Single<String> lookUp(String id) {
    return single(() -> await(rx.find(id)));
  }

  Flux<String> methodThatOnlyCallsRun() {
    return ids.map(this::runAlone);
  }

  private String runAlone(String id) {
    try {
      return run(() -> await(repo.find(id)));
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }

  Flux<String> jdkLambdasInABody() {
    return flux(out -> {
      list.forEach(out::emit);
      Optional.of("a").ifPresent(out::emit);
      list.stream().sorted().forEach(out::emit);
    });
  }

  void argumentOfAnOperator() throws Exception {
    awaitList(ids.startWith(await(repo.find("a"))));
  }

  void receiverOfAMethodReference() throws Exception {
    awaitList(ids.map(await(repo.find("a"))::concat));
  }

  void assemblyFunction() throws Exception {
    awaitList(ids.transform(all -> all.startWith(next())));
    awaitList(rxIds.compose(all -> all.startWithItem(next())));
  }

  private String next() {
    sleep(SECOND);
    return "a";
  }

  void combinerOfZip() throws Exception {
    zip(() -> "a", () -> "b", (a, b) -> next());
  }

  void callbackThatStartsATask(EventLoop loop) {
    loop.callSoon(() -> createTask(() -> sleep(SECOND)));
  }

  void callsThatDoNotSuspend(AsyncQueue<String> queue, AsyncEvent event, Promise<String> promise) {
    ids.doOnNext(queue::offer)
        .doOnNext(id -> queue.poll())
        .doOnComplete(event::set)
        .subscribe();
    ids.subscribe(promise::complete, promise::fail, promise::cancel);
  }

  void plainIteratorInAnOperator(Iterator<String> items, AsyncIterator<String> open) {
    ids.map(id -> items.next()).doOnCancel(open::close).subscribe();
  }

  void awaitOfAnotherLibrary(java.util.concurrent.CountDownLatch latch) {
    rxIds.doOnNext(id -> latch.await()).subscribe();
  }

  void lambdaThatSomeOtherMethodTakes() {
    twice(() -> sleep(SECOND));
  }

  private void twice(Runnable action) {
    action.run();
    action.run();
  }

  Flux<Runnable> lambdaThatIsAnItem() {
    return Flux.<Runnable>just(() -> sleep(SECOND), () -> sleep(SECOND));
  }

  void protectedBlockInAnOperator() {
    rxIds.doFinally(() -> uncancellable(() -> sleep(SECOND))).subscribe(); // error: uncancellable()
  }

  void builderInTheReleaseOfUsing() throws Exception {
    using(repo.find("a"), id -> id, id -> mono(() -> sleep(SECOND)));
  }
}
