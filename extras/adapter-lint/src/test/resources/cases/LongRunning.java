import static dev.loopbridge.Async.*;
import static dev.loopbridge.reactor.ReactorBridge.*;
import static dev.loopbridge.rxjava.RxBridge.*;

import dev.loopbridge.*;
import dev.loopbridge.sync.*;
import io.reactivex.rxjava3.core.*;
import java.util.*;
import java.util.function.*;
import reactor.core.publisher.*;

class LongRunning extends Shop {
  void blocksThatDropTheirResult() throws Exception {
    withTimeoutOrEmpty(SECOND, () -> repo.save("a")); // error: save()
    withDeadline(SECOND, deadline -> repo.save("a")); // error: save()
  }

  void actionsThatDropTheirResult() throws Exception {
    forEachConcurrent(list, 4, repo::save); // error: save()
    runWithDeadline(SECOND, deadline -> repo.save("a")); // error: save()
    runWithin(Mono::retry, () -> repo.save("a")); // error: save()
    toThread((Coroutine.OfVoid) () -> repo.save("a")); // error: save()
  }

  void itemsThatAwaitCompletionDiscards() throws Exception {
    awaitCompletion(ids.map(repo::save)); // error: save()
  }

  void concurrentMapsThatOnlyBuild() {
    log(mapOrdered(list, 4, repo::save)); // warning: inside mapOrdered()
    log(mapUnordered(list, 4, rx::save)); // warning: inside mapUnordered()
  }

  void concurrentMapThatIsLeftEarly() {
    for (String id : mapUnordered(list, 4, id -> id)) { // warning: mapUnordered()
      return;
    }
  }

  void callsThatSuspend(AsyncQueue<String> queue, AsyncIterator<String> items, AsyncBarrier gate) {
    rxIds.subscribe(id -> {
      awaitCompletion(ids); // error: awaitCompletion()
      runWithDeadline(SECOND, deadline -> {}); // error: runWithDeadline()
      queue.poll(SECOND); // error: poll()
      items.nextBatch(8, SECOND); // error: nextBatch()
      gate.await(); // error: await()
      for (String item : queue) { // error: This loop
        log(item);
      }
    });
  }

  void callsThatDoNotSuspend(AsyncQueue<String> queue) {
    rxIds.subscribe(id -> queue.poll(), Shop::log, queue::close);
    rxIds.subscribe(id -> log(queue.isClosed()));
  }

  void timeoutsThatAwait() throws Exception {
    withTimeoutOrEmpty(SECOND, () -> await(repo.save("a")));
    withDeadline(SECOND, deadline -> await(rx.find("a")));
    runWithDeadline(SECOND, deadline -> await(repo.save("a")));
  }

  void operatorOfRunWithinIsSubscribedTo() throws Exception {
    runWithin(Mono::retry, () -> await(repo.save("a")));
  }

  void concurrentFormsThatAwait() throws Exception {
    forEachConcurrent(list, 4, id -> await(repo.save(id)));
    mapOrdered(list, 4, id -> await(rx.find(id))).forEach(Shop::log);
  }

  void sourceOfAwaitCompletion() throws Exception {
    awaitCompletion(ids.flatMap(repo::save));
  }

  void threadWithNoResultMayBlock() throws Exception {
    toThread(() -> rx.save("a").blockingAwait());
  }
}
