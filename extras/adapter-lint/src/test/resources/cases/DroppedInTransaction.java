import static dev.loopbridge.Async.*;
import static dev.loopbridge.reactor.ReactorBridge.*;
import static dev.loopbridge.rxjava.RxBridge.*;

import org.springframework.transaction.annotation.Transactional;
import reactor.core.publisher.*;

class DroppedInTransaction extends Shop {
  @Transactional
  void onlyAwaitWasForgotten() {
    repo.save("a"); // error: Pass it to await(...)
  }

  @jakarta.transaction.Transactional
  int droppedByAMethodReference() {
    list.forEach(rx::save); // error: Write a lambda
    return list.size();
  }

  @Transactional
  class AnnotationOnTheClass {
    public void place() {
      repo.save("a"); // error: save()
    }
  }

  private interface Orders {
    @Transactional
    void place();
  }

  class AnnotationOnTheInterface implements Orders {
    @Override
    public void place() {
      repo.save("a"); // error: save()
    }
  }

  @Transactional
  void droppedByAHelper() {
    audit();
  }

  private void audit() {
    repo.save("audit"); // warning: probably never runs
  }

  @Transactional
  void awaited() throws Exception {
    await(repo.save("a"));
  }

  @Transactional
  void subscribedByHand() {
    repo.save("a").subscribe();
  }

  @Transactional
  Mono<String> returned() {
    return repo.save("a");
  }

  @Transactional
  Mono<String> unmigratedMethodThatNoCoroutineCalls() {
    repo.save("a");
    return repo.find("a");
  }

  @Transactional
  class MembersThatGetNoTransaction {
    MembersThatGetNoTransaction() {
      repo.save("a");
    }

    private void unused() {
      repo.save("a");
    }
  }
}
