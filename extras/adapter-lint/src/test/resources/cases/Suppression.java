import static dev.loopbridge.Async.*;
import static dev.loopbridge.reactor.ReactorBridge.*;
import static dev.loopbridge.rxjava.RxBridge.*;

import dev.loopbridge.*;
import dev.loopbridge.sync.*;
import io.reactivex.rxjava3.core.*;
import java.util.*;
import java.util.function.*;
import reactor.core.publisher.*;

class Suppression extends Shop {
  @SuppressWarnings("loopbridge")
  Mono<Void> onAMethodCoversItsLambdas() {
    return mono(() -> {
      repo.save("a");
    });
  }

  @SuppressWarnings({"unchecked", "loopbridge"})
  class OnAClassAmongOtherKeys {
    synchronized void pause() {
      sleep(SECOND);
    }
  }

  void onACatchParameter() {
    try {
      sleep(SECOND);
    } catch (
        @SuppressWarnings("loopbridge")
        Throwable t) {
      log(t);
    }
  }

  void onAVariableCoversThatAlone() {
    sleep(SECOND);
    @SuppressWarnings("loopbridge")
    String first = ids.blockFirst();
    String last = ids.blockLast(); // error: blockLast()
  }

  @SuppressWarnings("unchecked")
  void anotherKeyDoesNothing() {
    sleep(SECOND);
    repo.save("a"); // error: save()
  }
}
