import static dev.loopbridge.Async.*;
import static dev.loopbridge.reactor.ReactorBridge.*;
import static dev.loopbridge.rxjava.RxBridge.*;

import dev.loopbridge.*;
import dev.loopbridge.sync.*;
import java.io.IOException;
import java.util.*;
import org.springframework.transaction.annotation.Transactional;
import reactor.core.publisher.*;

class UndeclaredFailures extends Shop {
  @Transactional
  void loopOverIterate() { // warning: Add throws Exception
    for (String id : iterate(ids)) {
      log(id);
    }
  }

  @Transactional
  String readByHand() throws IllegalStateException { // warning: readByHand() is @Transactional
    try (AsyncIterator<String> items = iterate(rxIds)) {
      return items.next();
    } catch (RuntimeException e) {
      return "";
    }
  }

  @jakarta.transaction.Transactional
  void batchOfAnIterator(AsyncIterator<String> items) { // warning: UndeclaredThrowableException
    items.nextBatch(5, SECOND);
  }

  @Transactional
  void iteratorInAHelper() { // warning: throws Exception
    readAll();
  }

  private void readAll() {
    iterate(ids).forEach(Shop::log);
  }

  @Transactional
  void caughtAndThrownAgain() { // warning: throws Exception
    try {
      readAll();
    } catch (Exception e) {
      log(e);
      throw e;
    }
  }

  @Transactional
  void taskThatAwaits() { // warning: throws Exception
    createTask(() -> await(repo.save("a")));
  }

  @Transactional
  void tasksFromAHelper() { // warning: throws Exception
    try {
      startAll();
    } catch (Exception e) {
      log(e);
    }
  }

  private void startAll() {
    list.forEach(id -> createTask(id, this::write));
  }

  private void write() throws IOException {}

  @Transactional
  void taskThatThrows() { // warning: throws Exception
    Task<?> task = createTask(() -> {
      if (flag) {
        throw new IOException();
      }
    });
    if (list.isEmpty()) {
      task.cancel();
    }
  }

  @Transactional
  void daemonThatIterates() { // warning: throws Exception
    createDaemonTask(this::readAll);
  }

  @Transactional
  void publisherStartedAsAFuture() { // warning: throws Exception
    toFuture(repo.save("a"));
  }

  @Transactional
  void taskThatOutlivesItsBlock() { // warning: throws Exception
    try {
      withTimeout(SECOND, () -> {
        createTask(this::write);
      });
    } catch (Exception e) {
      log(e);
    }
  }

  @Transactional
  class AnnotationOnTheClass {
    public void place() { // warning: place()
      read();
    }

    private void read() {
      readAll();
    }
  }

  @Transactional
  void declaresException() throws Exception {
    readAll();
    startAll();
  }

  @Transactional
  void declaresWhatItsSourceThrows() throws IOException {
    readAll();
  }

  void hasNoTransaction() {
    readAll();
    startAll();
  }

  @Transactional(rollbackFor = Exception.class)
  Mono<Void> returnsABuilder() {
    return mono(() -> readAll());
  }

  @Transactional
  void wrapsTheFailureItself() {
    try {
      readAll();
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }

  @Transactional
  void taskThatCannotFailWithACheckedException() {
    createTask(() -> sleep(SECOND));
    createTask(() -> log(Optional.of("a").orElseThrow(IllegalStateException::new)));
  }

  @Transactional
  void taskThatCatchesItsFailure() {
    createTask(() -> {
      try {
        write();
      } catch (IOException e) {
        log(e);
      }
    });
  }

  @Transactional
  void taskThatIsAwaited() {
    Task<?> task = createTask(this::write);
    try {
      await(task);
    } catch (Exception e) {
      log(e);
    }
  }

  @Transactional
  void tasksOfAnInnerScope() {
    try {
      scope(this::startAll);
      runTaskGroup(group -> group.createTask(this::write));
    } catch (Exception e) {
      log(e);
    }
  }

  @Transactional
  void tasksOfAnInnerTransaction(UndeclaredFailures other) {
    try {
      other.declaresException();
    } catch (Exception e) {
      log(e);
    }
  }

  @Transactional
  void workThatTheCommitDoesNotWaitFor() {
    shield(this::write);
    mono(this::write).subscribe();
  }

  @Transactional
  void loopsOverOtherThings(AsyncQueue<String> queue) {
    for (String id : list) {
      log(id);
    }
    queue.forEach(Shop::log);
  }
}
