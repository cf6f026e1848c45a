import static dev.loopbridge.Async.*;
import static dev.loopbridge.reactor.ReactorBridge.*;
import static dev.loopbridge.rxjava.RxBridge.*;

import dev.loopbridge.*;
import io.reactivex.rxjava3.core.*;
import java.util.*;
import java.util.concurrent.CompletableFuture;
import java.util.function.*;
import reactor.core.publisher.*;

class StageAsResult extends Shop {
  void resultOfATimeoutThatIsIgnored() throws Exception {
    withTimeout(SECOND, () -> client.send("a")); // warning: Nothing waits for
    withTimeoutOrEmpty(SECOND, () -> client.send("a")); // warning: send()
    withDeadline(SECOND, deadline -> client.command("a")); // warning: command()
    waitFor(() -> client.stage("a"), SECOND); // warning: stage()
  }

  void resultOfAScopeThatIsIgnored() throws Exception {
    scope(() -> client.send("a")); // warning: send()
    uncancellable(() -> client.send("a")); // warning: send()
    taskGroup(group -> client.send("a")); // warning: send()
    using(repo.find("a"), client::send, repo::save); // warning: send()
    run(() -> client.send("a")); // warning: send()
  }

  void resultOfNestedBlocks() throws Exception {
    withTimeout(
        SECOND,
        () -> within(Mono::retry, () -> {
          sleep(SECOND);
          return flag ? null : client.send("a"); // warning: send()
        }));
  }

  void resultsOfAMapThatAreIgnored() throws Exception {
    mapConcurrent(list, 4, client::send); // warning: send()
    list.stream().map(client::send).toList(); // warning: send()
    try (var sent = mapUnordered(list, 4, client::send)) { // warning: send()
      for (var ignored : sent) {
        log("sent");
      }
    }
  }

  void resultOfATaskThatIsIgnored() throws Exception {
    createTask(() -> client.send("a")); // warning: send()
    await(shield(() -> client.send("a"))); // warning: send()
    runTaskGroup(group -> group.createTask(() -> client.send("a"))); // warning: send()
  }

  void taskThatIsAwaitedButNotItsStage() throws Exception {
    var task = createTask(() -> client.send("a")); // warning: send()
    sleep(SECOND);
    await(task);
  }

  void resultWhoseTypeIsErased(List<Task<?>> tasks) throws Exception {
    Task<?> task = createTask(() -> client.send("a")); // warning: send()
    tasks.add(createTask(() -> client.send("a"))); // warning: send()
    List<Object> replies = mapConcurrent(list, 4, client::send); // warning: send()
  }

  void operandsWhoseResultsAreIgnored() throws Exception {
    await(gather(() -> client.send("a"), () -> "b")); // warning: send()
    await(gatherSettled(() -> client.send("a"))); // warning: send()
    race(() -> client.send("a"), () -> await(client.send("b"))); // warning: send()
    log(zip(() -> client.send("a"), () -> "b", (a, b) -> b)); // warning: send()
  }

  void resultOfABuilderThatIsIgnored() throws Exception {
    log(mono(() -> client.send("a")).then()); // warning: send()
    log(single(() -> client.send("a")).ignoreElement()); // warning: send()
    await(mono(() -> client.send("a"))); // warning: send()
  }

  Mono<?> resultBehindAWildcard() {
    return mono(() -> client.send("a")); // warning: send()
  }

  void blocksThatAwait() throws Exception {
    withTimeout(SECOND, () -> await(client.send("a")));
    mapConcurrent(list, 4, id -> await(client.send(id)));
    createTask(() -> await(client.send("a")));
  }

  void resultThatTheCallerAwaits() throws Exception {
    await(scope(() -> client.send("a")));
    await(toThread(() -> client.send("a")));
    CompletableFuture<String> reply = withTimeout(SECOND, () -> client.send(await(repo.find("a"))));
    await(reply);
  }

  CompletableFuture<String> resultThatIsReturned() throws Exception {
    return uncancellable(() -> client.send("a"));
  }

  void resultThatGetsAHandler() throws Exception {
    scope(() -> client.send("a")).whenComplete((reply, e) -> log(e));
  }

  void resultsThatAreAwaitedInTurn() throws Exception {
    for (var reply : mapConcurrent(list, 4, client::send)) {
      await(reply);
    }
  }

  void resultsThatAreCombined() throws Exception {
    var replies = list.stream().map(client::send).toList();
    await(CompletableFuture.allOf(replies.toArray(CompletableFuture[]::new)));
  }

  void resultsThatAreReadThroughAFunction() throws Exception {
    var replies = mapConcurrent(list, 4, client::send);
    forEachConcurrent(replies, 4, reply -> await(reply));
  }

  void taskWhoseStageIsAwaited() throws Exception {
    var task = createTask(() -> client.send("a"));
    await(task);
    await(task.result());
  }

  Coroutine<String> taskThatAnInnerClassReads() throws Exception {
    var task = createTask(() -> client.send("a"));
    await(task);
    return new Coroutine<>() {
      @Override
      public String await() throws Exception {
        return Async.await(task.result());
      }
    };
  }

  void taskWhoseTypeSaysWhatItHolds(List<Task<CompletableFuture<String>>> tasks) {
    tasks.add(createTask(() -> client.send("a")));
    background = createTask(() -> client.send("a"));
  }

  private Task<CompletableFuture<String>> background;

  void operandsThatTheCombinerUses() throws Exception {
    Object first = zip(() -> client.send("a"), () -> "b", (a, b) -> await(a));
    log(zip(() -> client.send("a"), () -> client.send("b"), List::of));
  }

  void combinerThatStartsWhatIsAwaitedNext() throws Exception {
    await(zip(() -> "a", () -> "b", (a, b) -> client.send(a + b)).thenApply(String::length));
  }

  Mono<String> builderThatIsFlattened() {
    return mono(() -> client.send("a")).flatMap(Mono::fromFuture);
  }

  Mono<CompletableFuture<String>> builderWhoseTypeSaysWhatItHolds() {
    return mono(() -> client.send("a"));
  }

  void supplierThatIsStored() throws Exception {
    Supplier<CompletableFuture<String>> work = () -> client.send("a");
    await(work.get());
  }
}
