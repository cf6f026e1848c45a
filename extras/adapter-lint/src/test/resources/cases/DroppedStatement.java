import static dev.loopbridge.Async.*;
import static dev.loopbridge.reactor.ReactorBridge.*;
import static dev.loopbridge.rxjava.RxBridge.*;
import static org.mockito.Mockito.*;

import dev.loopbridge.*;
import dev.loopbridge.sync.*;
import io.reactivex.rxjava3.core.*;
import java.util.*;
import java.util.function.*;
import reactor.core.publisher.*;

class DroppedStatement extends Shop {
  Mono<Void> statementInABuilder() {
    return mono(() -> {
      repo.save("a"); // error: Nothing subscribes to the Mono that save() returns
    });
  }

  void chainInAMethodThatAwaits() throws Exception {
    await(repo.find("a"));
    repo.save("a").retry(2).then(); // error: Pass it to await(...)
  }

  void fluxNamesItsOwnFix() {
    sleep(SECOND);
    repo.all(); // error: Pass it to awaitList(...) or forEach(...)
  }

  Completable eachRxType() {
    return completable(() -> {
      rx.save("a"); // error: the Completable
      rx.find("a"); // error: the Single
      rx.cached("a"); // error: the Maybe
      rx.all(); // error: the Flowable
      rx.changes(); // error: the Observable
    });
  }

  void builderAnywhere() {
    mono(() -> sleep(SECOND)); // error: Return it, subscribe to it, or await it
  }

  void armOfASwitchStatement(int n) {
    sleep(SECOND);
    switch (n) {
      case 1 -> repo.save("a"); // error: save()
      default -> log(n);
    }
  }

  void resultOfAFunctionObject(Supplier<Mono<String>> work) {
    sleep(SECOND);
    work.get(); // error: get()
  }

  void resultOfAnAssemblyFunction(Mono<String> work) {
    sleep(SECOND);
    work.as(repo.find("a")::or); // error: or()
  }

  void statementInAnOperatorOfSuspendingCode() throws Exception {
    await(repo.find("a").doOnNext(id -> {
      repo.save(id); // error: Return it from flatMap
    }));
  }

  void statementInALoopCallback(EventLoop loop) {
    loop.callSoon(() -> {
      repo.save("a"); // error: Subscribe to it
    });
  }

  void helperWhoseOnlyAwaitWasForgotten() {
    sleep(SECOND);
    audit();
  }

  private void audit() {
    repo.save("audit"); // error: save()
  }

  void lazyHalfOfAVertxPair(Response response) {
    sleep(SECOND);
    response.rxEnd(); // error: rxEnd()
  }

  void eagerHalfOfAVertxPair(Response response) {
    sleep(SECOND);
    response.end();
  }

  private interface Response {
    Completable end();

    Completable rxEnd();
  }

  void awaited() throws Exception {
    await(repo.save("a"));
    await(rx.save("a"));
    awaitList(repo.all());
  }

  void startedAsAFuture() {
    sleep(SECOND);
    toFuture(repo.save("a"));
  }

  void subscribedByHand() {
    sleep(SECOND);
    repo.save("a").subscribe();
    rx.save("a").subscribe();
    rx.find("a").test();
  }

  void assigned(Mono<String> work) throws Exception {
    work = work.retry(2);
    await(work);
  }

  void takenOutOfACollection(Map<String, Mono<String>> cache, Queue<Single<String>> queue) {
    sleep(SECOND);
    cache.put("a", repo.find("a"));
    cache.computeIfAbsent("b", repo::find);
    cache.get("a");
    cache.remove("a");
    queue.poll();
  }

  void checkedForNull(Mono<String> work) throws Exception {
    Objects.requireNonNull(work);
    await(work);
  }

  void connectedAtOnce() {
    sleep(SECOND);
    ids.publish().autoConnect(0);
    rxIds.replay().autoConnect(0);
  }

  void fluentObjectThatIsAlsoAPublisher(Outbound outbound) {
    sleep(SECOND);
    outbound.status(200);
  }

  private interface Outbound extends org.reactivestreams.Publisher<Void> {
    Outbound status(int code);
  }

  void markedAsSafeToIgnore() {
    sleep(SECOND);
    start();
  }

  private @interface CanIgnoreReturnValue {}

  @CanIgnoreReturnValue
  private Mono<String> start() {
    return Mono.fromFuture(repo.save("a").toFuture());
  }

  void mockVerification() {
    sleep(SECOND);
    verify(repo).save("a");
    inOrder(rx).verify(rx, times(2)).save("a");
    doReturn(Mono.empty()).when(repo).save("a");
  }

  void armOfASwitchExpression(int n) throws Exception {
    await(
        switch (n) {
          case 1 -> repo.save("a");
          default -> {
            yield repo.find("a");
          }
        });
  }

  void codeThatDoesNotSuspend() {
    repo.save("a");
    ids.doOnNext(repo::save).subscribe();
  }

  Mono<String> codeThatOnlyReturnsABuilder() {
    repo.save("a");
    return mono(() -> "a");
  }
}
