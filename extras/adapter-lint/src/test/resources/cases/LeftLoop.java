import static dev.loopbridge.Async.*;
import static dev.loopbridge.reactor.ReactorBridge.*;
import static dev.loopbridge.rxjava.RxBridge.*;

import dev.loopbridge.*;
import dev.loopbridge.sync.*;
import io.reactivex.rxjava3.core.*;
import java.util.*;
import java.util.function.*;
import reactor.core.publisher.*;

class LeftLoop extends Shop {
  Mono<String> breakBeforeAnAwait() {
    return mono(() -> {
      for (String id : iterate(ids)) { // warning: try-with-resources
        break;
      }
      return await(repo.find("a"));
    });
  }

  Completable rxIteratorInAVariable() {
    return completable(() -> {
      AsyncIterator<String> items = iterate(rxIds); // warning: The loop over iterate()
      while (items.hasNext()) {
        if (items.next().isEmpty()) {
          break;
        }
      }
      await(rx.save("a"));
    });
  }

  String returnToAnUnknownCaller() {
    for (String id : iterate(ids)) { // warning: left early
      return id;
    }
    return null;
  }

  Mono<String> returnToACallerThatAwaits() {
    return mono(() -> await(repo.find(firstOfMany())));
  }

  private String firstOfMany() {
    for (String id : iterate(ids)) { // warning: left early
      return id;
    }
    return null;
  }

  Mono<Void> returnFromATimeoutBlock() {
    return mono(() -> {
      withTimeout(SECOND, () -> {
        for (String id : iterate(ids)) { // warning: left early
          return;
        }
      });
      sleep(SECOND);
    });
  }

  Mono<Void> returnFromAnActionThatIsRepeated() {
    return mono(() -> forEach(ids, outer -> {
      for (String id : iterate(repo.all())) { // warning: left early
        return;
      }
    }));
  }

  Mono<Void> breakInsideAnOuterLoop() {
    return mono(() -> {
      while (flag) {
        for (String id : iterate(ids)) { // warning: left early
          break;
        }
      }
    });
  }

  Mono<Void> continueOfAnOuterLoop() {
    return mono(() -> {
      next:
      for (String name : list) {
        for (String id : iterate(ids)) { // warning: left early
          continue next;
        }
      }
    });
  }

  Mono<Void> throwThatTheTaskCatches() {
    return mono(() -> {
      try {
        for (String id : iterate(ids)) { // warning: left early
          throw new IllegalStateException(id);
        }
      } catch (RuntimeException e) {
        log(e);
      }
      sleep(SECOND);
    });
  }

  Mono<Void> generatorThatIsLeftSuspended(Producer<String> producer) {
    return mono(() -> {
      for (String id : generate(producer)) { // warning: generate()
        break;
      }
      sleep(SECOND);
    });
  }

  void readToItsEnd() {
    for (String id : iterate(ids)) {
      if (id.isEmpty()) {
        continue;
      }
      log(id);
    }
    sleep(SECOND);
  }

  void closedByTry() {
    try (AsyncIterator<String> items = iterate(ids)) {
      for (String id : items) {
        break;
      }
    }
    sleep(SECOND);
  }

  void closedByHand() {
    AsyncIterator<String> items = iterate(rxIds);
    for (String id : items) {
      items.close();
      break;
    }
    sleep(SECOND);
  }

  void readOnInASecondLoop() {
    AsyncIterator<String> lines = iterate(ids);
    for (String header : lines) {
      break;
    }
    for (String line : lines) {
      log(line);
    }
  }

  void readInChunks() {
    AsyncIterator<String> lines = iterate(ids);
    while (flag) {
      for (String line : lines) {
        break;
      }
    }
  }

  Mono<String> returnThatEndsTheTask() {
    return mono(() -> {
      for (String id : iterate(ids)) {
        return id;
      }
      return await(repo.find("a"));
    });
  }

  Single<String> breakJustBeforeTheTaskEnds() {
    return single(() -> {
      String found = "";
      for (String id : iterate(rxIds)) {
        found = id;
        break;
      }
      log(found);
      return found;
    });
  }

  Mono<String> returnThroughCallersThatEndTheTask() {
    return mono(() -> withTimeout(SECOND, () -> first()));
  }

  private String first() {
    for (String id : iterate(ids)) {
      return id;
    }
    return null;
  }

  void throwThatEndsTheTask() {
    try {
      for (String id : iterate(ids)) {
        throw new IllegalStateException(id);
      }
    } catch (IllegalArgumentException other) {
      log(other);
    }
    sleep(SECOND);
  }

  Mono<Void> throwThatIsCaughtAndThrownAgain() {
    return mono(() -> {
      try {
        for (String id : iterate(ids)) {
          throw new IllegalStateException(id);
        }
      } catch (RuntimeException e) {
        throw e;
      }
      sleep(SECOND);
    });
  }

  void jumpsThatStayInTheLoop() {
    items:
    for (String id : iterate(ids)) {
      for (String name : list) {
        if (flag) {
          break;
        }
        continue items;
      }
      switch (id) {
        case "a":
          break;
        default:
          list.forEach(name -> {
            return;
          });
      }
    }
    sleep(SECOND);
  }

  void iteratorThatTheCallerOwns(AsyncIterator<String> items) {
    for (String id : items) {
      break;
    }
    sleep(SECOND);
  }

  Mono<Void> failedAwaitThatTheTaskCatches() {
    return mono(() -> {
      try {
        for (String id : iterate(ids)) { // warning: left early
          await(repo.save(id));
        }
      } catch (Exception e) {
        await(repo.save("failed"));
      }
    });
  }

  void failedAwaitThatTheLoopCatches() {
    for (String id : iterate(ids)) {
      try {
        await(repo.save(id));
      } catch (Exception e) {
        sleep(SECOND);
      }
    }
  }

  void failureOfTheSourceItself() {
    try {
      for (String id : iterate(await(repo.open("a")))) {
        log(id);
      }
    } catch (Exception e) {
      sleep(SECOND);
    }
  }
}
