import static dev.loopbridge.Async.*;
import static dev.loopbridge.reactor.ReactorBridge.*;
import static dev.loopbridge.rxjava.RxBridge.*;

import dev.loopbridge.*;
import dev.loopbridge.sync.*;
import io.reactivex.rxjava3.core.*;
import java.util.*;
import java.util.function.*;
import reactor.core.publisher.*;

class CleanUp extends Shop {
  void awaitInFinally() throws Exception {
    try {
      await(repo.save("a"));
    } finally {
      await(repo.save("b")); // warning: Wrap the clean-up in uncancellable
    }
  }

  void rxAwaitInABranchOfFinally() throws Exception {
    try {
      await(repo.save("a"));
    } finally {
      if (flag) {
        await(rx.save("b")); // warning: await() suspends in a finally block
      }
    }
  }

  void cancelCanBeDueWithNoEarlierAwait() throws Exception {
    try {
      log("a");
    } finally {
      sleep(SECOND); // warning: sleep()
    }
  }

  void helperThatIsOnlyPartlyProtected() throws Exception {
    try {
      await(repo.save("a"));
    } finally {
      partly(); // warning: partly()
    }
  }

  private void partly() throws Exception {
    uncancellable(() -> sleep(SECOND));
    sleep(SECOND);
  }

  void jdkLambdaInFinally() throws Exception {
    try {
      await(repo.save("a"));
    } finally {
      list.forEach(id -> sleep(SECOND)); // warning: sleep()
    }
  }

  void timeoutOutsideTheProtection() throws Exception {
    try {
      await(repo.save("a"));
    } finally {
      withTimeout(SECOND, () -> uncancellable(() -> "a")); // warning: withTimeout()
    }
  }

  void shieldProtectsTheWorkButNotTheWait() throws Exception {
    try {
      await(repo.save("a"));
    } finally {
      await(shield(() -> await(repo.save("b")))); // warning: await()
    }
  }

  void taskThatAProtectedBlockStarts() throws Exception {
    uncancellable(() -> createTask(() -> {
      try {
        return await(repo.save("a"));
      } finally {
        sleep(SECOND); // warning: sleep()
      }
    }));
  }

  void protectedCleanUp() throws Exception {
    try {
      await(repo.save("a"));
    } finally {
      uncancellable(() -> await(repo.save("b")));
      uncancellable(() -> await(rx.save("b")));
    }
  }

  void timeoutInsideTheProtection() throws Exception {
    try {
      await(repo.save("a"));
    } finally {
      uncancellable(() -> withTimeout(SECOND, () -> await(repo.save("b"))));
    }
  }

  void helperThatIsWhollyProtected() throws Exception {
    try {
      await(repo.save("a"));
    } finally {
      wholly();
    }
  }

  private void wholly() throws Exception {
    uncancellable(() -> sleep(SECOND));
  }

  void cleanUpThatDoesNotSuspend() throws Exception {
    try {
      await(repo.save("a"));
    } finally {
      list.clear();
    }
  }

  void cleanUpInATaskOfItsOwn() throws Exception {
    try {
      await(repo.save("a"));
    } finally {
      shield(() -> await(repo.save("b")));
    }
  }

  void wholeTryIsProtected() throws Exception {
    uncancellable(() -> {
      try {
        sleep(SECOND);
      } catch (Throwable t) {
        log(t);
      } finally {
        sleep(SECOND);
      }
    });
  }

  void awaitInCatchAndAfterFinally() {
    try {
      sleep(SECOND);
    } catch (RuntimeException e) {
      sleep(SECOND);
    } finally {
      log("a");
    }
    sleep(SECOND);
  }

  void failureOfAProtectedCleanUpIsLogged() throws Exception {
    try {
      await(repo.save("a"));
    } finally {
      try {
        uncancellable(() -> sleep(SECOND));
      } catch (Throwable t) {
        log(t);
      }
    }
  }
}
