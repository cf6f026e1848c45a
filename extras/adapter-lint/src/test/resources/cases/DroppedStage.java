import static dev.loopbridge.Async.*;
import static dev.loopbridge.reactor.ReactorBridge.*;
import static dev.loopbridge.rxjava.RxBridge.*;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.mockito.Mockito.verify;

import dev.loopbridge.*;
import io.reactivex.rxjava3.core.*;
import java.util.*;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.*;
import reactor.core.publisher.*;

class DroppedStage extends Shop {
  void actionInEachForm() throws Exception {
    forEachConcurrent(list, 4, id -> client.send(id)); // warning: Pass it to await(...)
    forEachConcurrent(list, 4, client::send); // warning: Write a lambda that passes it to await
    forEachConcurrent(list, 4, id -> {
      log(id);
      client.send(id); // warning: Nothing waits for the CompletableFuture that send() returns
    });
  }

  void eachKindOfStage(Function<String, CompletableFuture<String>> sender) throws Exception {
    forEach(ids, client::stage); // warning: the CompletionStage that stage()
    forEach(rxIds, client::command); // warning: the Reply that command()
    forEach(ids, id -> sender.apply(id)); // warning: apply()
    forEach(ids, id -> repo.save(id).toFuture()); // warning: toFuture()
    forEach(ids, id -> CompletableFuture.runAsync(() -> log(id))); // warning: runAsync()
  }

  void blocksWithNoResult() throws Exception {
    runWithin(Mono::retry, () -> client.send("a")); // warning: send()
    runWithDeadline(SECOND, deadline -> client.send("a")); // warning: send()
    runTaskGroup(group -> client.send("a")); // warning: send()
    createDaemonTask(() -> client.send("a")); // warning: send()
    log(generate(out -> client.send("a"))); // warning: send()
  }

  void buildersWithNoResult() {
    log(completable(() -> client.send("a"))); // warning: send()
    log(flux(out -> client.send("a"))); // warning: send()
    log(mono(() -> {
      client.send("a"); // warning: send()
    }));
  }

  void statementInAMethodThatAwaits() throws Exception {
    client.send(await(repo.find("a"))); // warning: send()
    list.forEach(client::send); // warning: send()
  }

  void helperWhoseOnlyAwaitWasForgotten() throws Exception {
    forEachConcurrent(list, 4, this::audit);
  }

  private void audit(String id) {
    client.send(id); // warning: send()
  }

  void allOfThatIsNotAwaited() {
    sleep(SECOND);
    CompletableFuture.allOf(client.send("a"), client.send("b")); // warning: allOf()
  }

  void chainThatSeesNoFailure() throws Exception {
    forEach(ids, id -> client.send(id).thenAccept(Shop::log)); // warning: send()
    forEach(ids, id -> client.stage(id).toCompletableFuture()); // warning: stage()
  }

  void workThatIsComposedAfterTheHandler(CompletableFuture<String> token) {
    sleep(SECOND);
    token.thenCompose(client::send); // warning: thenCompose()
    client.send("a").exceptionally(e -> "b").thenCompose(client::send); // warning: thenCompose()
  }

  void limitAroundAHandledStageAlone() throws Exception {
    withTimeout(SECOND, () -> client.send("a").exceptionally(e -> "b")); // warning: withTimeout()
    forEachConcurrent(list, 4, id -> {
      client.send(id).whenComplete((reply, e) -> log(e)); // warning: so forEachConcurrent() does
    });
  }

  void startedOnAThread() throws Exception {
    toThread(() -> client.send("a")); // warning: outside toThread(...)
  }

  void awaited() throws Exception {
    forEachConcurrent(list, 4, id -> await(client.send(id)));
    forEach(ids, id -> await(client.command(id).thenApply(String::length)));
    withTimeout(SECOND, () -> await(client.send("a").exceptionally(e -> "b")));
  }

  void joinedOnAThread() throws Exception {
    toThread(() -> client.send("a").join());
    toThread(() -> client.stage("a").toCompletableFuture().get());
  }

  void stored(Map<String, CompletableFuture<String>> pending) throws Exception {
    forEach(ids, id -> pending.put(id, client.send(id)));
    forEach(ids, id -> pending.computeIfAbsent(id, client::send));
    forEach(ids, pending::remove);
    var unused = client.send("a");
  }

  void passedOn(Consumer<Object> tracker) throws Exception {
    forEach(ids, id -> tracker.accept(client.send(id)));
    forEach(ids, id -> toFuture(Mono.fromFuture(client.send(id))));
  }

  CompletableFuture<String> returnedToTheCaller() {
    sleep(SECOND);
    return client.send("a");
  }

  void completedByHand(CompletableFuture<String> stage, Promise<String> promise) throws Exception {
    forEach(ids, id -> promise.complete(id));
    forEach(ids, stage::complete);
    uncancellable(() -> stage.completeExceptionally(new IllegalStateException()));
    uncancellable(() -> client.send("a").cancel(true));
  }

  void listenersOnAStageThatIsHeld() throws Exception {
    CompletableFuture<String> reply = client.send("a");
    reply.thenAccept(Shop::log);
    reply.orTimeout(1, java.util.concurrent.TimeUnit.SECONDS);
    scope(() -> reply.whenComplete((value, e) -> log(e)));
    await(reply);
  }

  void leftToRunWithAHandler() throws Exception {
    client.send("a").whenComplete((reply, e) -> log(e));
    client.send("a").exceptionally(e -> "b").thenAccept(Shop::log);
    client.send("a").thenCompose(client::send).handleAsync((reply, e) -> e);
    forEach(ids, id -> client.send(id).exceptionally(e -> "b"));
  }

  void leftToRunBesideTheWorkOfABlock() throws Exception {
    mapConcurrent(list, 4, id -> {
      client.send(id).whenComplete((reply, e) -> log(e));
      return id.length();
    });
    createTask(() -> client.send(await(repo.find("a"))).exceptionally(e -> "b"));
  }

  void handlerThatFeedsAPromise(Promise<String> promise) throws Exception {
    withTimeout(SECOND, () -> {
      client.send("a").whenComplete((reply, e) -> promise.complete(reply));
      return await(promise);
    });
  }

  void stageThatStartsNothing() throws Exception {
    forEach(ids, CompletableFuture::completedFuture);
    scope(() -> new CompletableFuture<String>());
  }

  void stageThatAnotherWaitsFor() throws Exception {
    await(client.send("a").thenCompose(client::send));
    await(ids.flatMap(id -> Mono.fromFuture(() -> client.send(id))).then());
  }

  void codeOutsideCoroutines() {
    client.send("a");
    list.forEach(client::send);
  }

  void lambdasThatCannotAwait(Executor executor) throws Exception {
    await(ids.doOnNext(client::send).then());
    executor.execute(() -> client.send("a"));
  }

  void loopCallbackAndItsHelper(EventLoop loop) {
    loop.callSoon(() -> client.send("a"));
    loop.callLater(SECOND, this::ping);
  }

  private void ping() {
    client.send("ping");
  }

  void markedAsSafeToIgnore() throws Exception {
    forEach(ids, this::prefetch);
  }

  private @interface CanIgnoreReturnValue {}

  @CanIgnoreReturnValue
  private CompletableFuture<String> prefetch(String id) {
    return client.send(id);
  }

  void callsThatATestMakes() {
    sleep(SECOND);
    verify(client).send("a");
    assertThrows(NullPointerException.class, () -> client.send(null));
  }
}
