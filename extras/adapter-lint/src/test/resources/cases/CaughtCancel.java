import static dev.loopbridge.Async.*;
import static dev.loopbridge.reactor.ReactorBridge.*;
import static dev.loopbridge.rxjava.RxBridge.*;

import dev.loopbridge.*;
import dev.loopbridge.sync.*;
import io.reactivex.rxjava3.core.*;
import java.util.*;
import java.util.function.*;
import reactor.core.publisher.*;

class CaughtCancel extends Shop {
  void throwableIsLogged() throws Exception {
    try {
      await(repo.save("a"));
    } catch (Throwable t) { // warning: Catch Exception instead
      log(t);
    }
  }

  void errorIsLogged() throws Exception {
    try {
      await(rx.save("a"));
    } catch (Error e) { // warning: also takes the CancelledError
      log(e);
    }
  }

  void cancelIsIgnored() throws Exception {
    try {
      await(repo.save("a"));
    } catch (CancelledError e) { // warning: Throw it again
      return;
    }
  }

  void oneOfAUnion() throws Exception {
    try {
      await(repo.save("a"));
    } catch (RuntimeException | Error e) { // warning: does not always throw
      log(e);
    }
  }

  void cancelIsWrapped() throws Exception {
    try {
      await(repo.save("a"));
    } catch (Throwable t) { // warning: does not always throw
      throw new IllegalStateException(t);
    }
  }

  void thrownOnlySometimes() throws Exception {
    try {
      await(repo.save("a"));
    } catch (Throwable t) { // warning: does not always throw
      if (flag) {
        throw t;
      }
    }
  }

  void returnComesBeforeTheThrow() throws Exception {
    try {
      await(repo.save("a"));
    } catch (Throwable t) { // warning: does not always throw
      if (flag) {
        return;
      }
      throw t;
    }
  }

  void onlyAnotherTypeIsThrown() throws Exception {
    try {
      await(repo.save("a"));
    } catch (Throwable t) { // warning: does not always throw
      if (t instanceof RuntimeException e) {
        throw e;
      }
    }
  }

  void reactorDoesNotCountACancelAsFatal() throws Exception {
    try {
      await(repo.save("a"));
    } catch (Throwable t) { // warning: does not always throw
      reactor.core.Exceptions.throwIfFatal(t);
    }
  }

  void rxJavaDoesNotCountACancelAsFatal() throws Exception {
    try {
      await(repo.save("a"));
    } catch (Throwable t) { // warning: does not always throw
      io.reactivex.rxjava3.exceptions.Exceptions.throwIfFatal(t);
    }
  }

  void reactorsPropagateWrapsIt() throws Exception {
    try {
      await(repo.save("a"));
    } catch (Throwable t) { // warning: does not always throw
      throw reactor.core.Exceptions.propagate(t);
    }
  }

  void helperOnlyLogsIt() throws Exception {
    try {
      pause();
    } catch (Throwable t) { // warning: does not always throw
      logThrowable(t);
    }
  }

  private void logThrowable(Throwable t) {
    log(t);
  }

  private void pause() {
    sleep(SECOND);
  }

  void resourceThatSuspends(AsyncLock lock) {
    try (Permit permit = lock.acquire()) {
      flag = true;
    } catch (Throwable t) { // warning: does not always throw
      log(t);
    }
  }

  void keptButNeverThrown() {
    Throwable failure = null;
    try {
      sleep(SECOND);
    } catch (Throwable t) { // warning: does not always throw
      failure = t;
    }
    log(failure);
  }

  void keptAndThrownLater() throws Throwable {
    Throwable failure = null;
    try {
      sleep(SECOND);
    } catch (Throwable t) {
      failure = t;
    }
    if (failure != null) {
      throw failure;
    }
  }

  void exceptionIsLogged() throws Exception {
    try {
      await(repo.save("a"));
    } catch (Exception e) {
      log(e);
    }
  }

  void anotherErrorIsLogged() throws Exception {
    try {
      await(repo.save("a"));
    } catch (AssertionError | LinkageError e) {
      log(e);
    }
  }

  void thrownAgain() throws Exception {
    try {
      await(repo.save("a"));
    } catch (Throwable t) {
      log(t);
      throw t;
    }
  }

  void thrownAgainFromFinally() throws Exception {
    try {
      await(repo.save("a"));
    } catch (Throwable t) {
      try {
        log(t);
      } finally {
        throw t;
      }
    }
  }

  void earlierClauseThrowsIt() throws Exception {
    try {
      await(repo.save("a"));
    } catch (CancelledError e) {
      throw e;
    } catch (Throwable t) {
      log(t);
    }
  }

  void pickedOutByAPattern() throws Exception {
    try {
      await(repo.save("a"));
    } catch (Throwable t) {
      if (t instanceof CancelledError cancel) {
        throw cancel;
      }
      log(t);
    }
  }

  void pickedOutByACast() throws Exception {
    try {
      await(repo.save("a"));
    } catch (Throwable t) {
      if (flag || t instanceof Error) {
        throw (Error) t;
      }
    }
  }

  void othersLeaveFirst() throws Exception {
    try {
      await(repo.save("a"));
    } catch (Throwable t) {
      if (!(t instanceof Error error)) {
        return;
      }
      throw error;
    }
  }

  void retriedOnlyForAnotherType() throws Exception {
    try {
      await(repo.save("a"));
    } catch (Throwable t) {
      if (flag && t instanceof java.io.IOException) {
        return;
      }
      throw t;
    }
  }

  void pickedOutByAPredicate() throws Exception {
    try {
      await(repo.save("a"));
    } catch (Throwable t) {
      if (!list.contains(t.getMessage())) {
        throw t;
      }
    }
  }

  void aNewCancelIsThrown() throws Exception {
    try {
      await(repo.save("a"));
    } catch (CancelledError e) {
      throw new CancelledError();
    }
  }

  void theTaskIsCancelledAgain() throws Exception {
    try {
      await(repo.save("a"));
    } catch (CancelledError e) {
      currentTask().cancel();
    }
  }

  void rxJavasPropagateThrowsIt() throws Exception {
    try {
      await(repo.save("a"));
    } catch (Throwable t) {
      io.reactivex.rxjava3.exceptions.Exceptions.propagate(t);
    }
  }

  void helperThrowsIt() throws Exception {
    try {
      await(repo.save("a"));
    } catch (Throwable t) {
      handle(t);
    }
  }

  private void handle(Throwable failure) {
    if (failure instanceof Error error) {
      throw error;
    }
    log(failure);
  }

  void nothingInTheTrySuspends() throws Exception {
    try {
      log("a");
    } catch (Throwable t) {
      sleep(SECOND);
    }
  }

  void onlyAnotherTaskSuspends() throws Exception {
    try {
      createTask(() -> sleep(SECOND));
    } catch (Throwable t) {
      log(t);
    }
  }

  void runThrowsTheCancelOfItsBody() throws Exception {
    try {
      run(() -> sleep(SECOND));
    } catch (CancelledError e) {
      log(e);
    }
  }

  void wrappedInAVariable() {
    try {
      sleep(SECOND);
    } catch (Throwable t) { // warning: does not always throw
      RuntimeException wrapper = new IllegalStateException(t);
      throw wrapper;
    }
  }

  void pickedOutByAFlag() {
    try {
      sleep(SECOND);
    } catch (Throwable t) {
      boolean cancelled = t instanceof CancelledError;
      if (cancelled) {
        throw t;
      }
    }
  }

  void unwrappedAndThrown() throws Throwable {
    try {
      sleep(SECOND);
    } catch (Throwable t) {
      Throwable cause = t.getCause() == null ? t : t.getCause();
      throw cause;
    }
  }

  void unionIsThrownAgain() {
    try {
      sleep(SECOND);
    } catch (RuntimeException | Error e) {
      log(e);
      throw e;
    }
  }
}
