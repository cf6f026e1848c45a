import static dev.loopbridge.Async.*;
import static dev.loopbridge.reactor.ReactorBridge.*;
import static dev.loopbridge.rxjava.RxBridge.*;

import dev.loopbridge.*;
import dev.loopbridge.sync.*;
import io.reactivex.rxjava3.core.*;
import java.util.*;
import java.util.concurrent.locks.*;
import java.util.function.*;
import reactor.core.publisher.*;

class UnderLock extends Shop {
  void synchronizedBlock() throws Exception {
    synchronized (this) {
      await(repo.save("a")); // warning: await() suspends under synchronized
    }
  }

  synchronized void synchronizedMethod() throws Exception {
    await(rx.save("a")); // warning: Use an AsyncLock
  }

  synchronized void helperThatSuspends() {
    list.forEach(id -> pause()); // warning: pause()
  }

  private void pause() {
    sleep(SECOND);
  }

  synchronized void blockIsReportedOnce() throws Exception {
    withTimeout(SECOND, () -> await(repo.save("a"))); // warning: withTimeout()
  }

  void lockWithFinally(Lock lock) throws Exception {
    lock.lock();
    try {
      await(repo.save("a")); // warning: while lock is held
    } catch (IllegalStateException e) {
      sleep(SECOND); // warning: while lock is held
    } finally {
      lock.unlock();
    }
  }

  void lockWithoutFinally(ReentrantLock lock) throws Exception {
    lock.lockInterruptibly();
    await(rx.save("a")); // warning: unlock first
    lock.unlock();
  }

  void writeLock(ReadWriteLock both) {
    both.writeLock().lock();
    sleep(SECOND); // warning: both.writeLock()
    both.writeLock().unlock();
  }

  void branchOfTryLock(Lock lock) {
    if (lock.tryLock()) {
      sleep(SECOND); // warning: lock is held
      lock.unlock();
    }
  }

  void afterAGuardOnTryLock(Lock lock) {
    if (!lock.tryLock()) {
      return;
    }
    try {
      sleep(SECOND); // warning: lock is held
    } finally {
      lock.unlock();
    }
  }

  void unlockedOnlyOnAnEarlyReturn(Lock lock) {
    lock.lock();
    if (flag) {
      lock.unlock();
      return;
    }
    sleep(SECOND); // warning: lock is held
    lock.unlock();
  }

  void oneOfTwoLocksIsStillHeld(Lock outer, Lock inner) {
    outer.lock();
    inner.lock();
    inner.unlock();
    sleep(SECOND); // warning: outer is held
    outer.unlock();
  }

  void beforeAndAfterSynchronized() {
    sleep(SECOND);
    synchronized (this) {
      flag = true;
    }
    sleep(SECOND);
  }

  void monitorThatIsAwaited() throws Exception {
    synchronized (await(repo.find("a"))) {
      flag = true;
    }
  }

  synchronized Mono<String> builderMadeUnderAMonitor() {
    return mono(() -> await(repo.find("a")));
  }

  synchronized void taskStartedUnderAMonitor() {
    createTask(() -> sleep(SECOND));
  }

  synchronized void runUnderAMonitor() throws Exception {
    run(() -> sleep(SECOND));
  }

  void monitorTakenUnderToThread() throws Exception {
    toThread(() -> {
      synchronized (this) {
        return list.size();
      }
    });
  }

  void beforeAndAfterALock(Lock lock) {
    sleep(SECOND);
    lock.lock();
    try {
      flag = true;
    } finally {
      lock.unlock();
    }
    sleep(SECOND);
  }

  void lockReleasedAroundTheWait(Lock lock) {
    lock.lock();
    try {
      lock.unlock();
      sleep(SECOND);
      lock.lock();
    } finally {
      lock.unlock();
    }
  }

  void lockTakenAfterTheWait(Lock lock) {
    try {
      sleep(SECOND);
      lock.lock();
    } finally {
      lock.unlock();
    }
  }

  void otherBranchOfTryLock(Lock lock) {
    if (lock.tryLock()) {
      lock.unlock();
    } else {
      sleep(SECOND);
    }
  }

  void fieldSpelledInTwoWays() {
    this.guard.lock();
    guard.unlock();
    sleep(SECOND);
  }

  private final Lock guard = new ReentrantLock();

  void asyncLock(AsyncLock lock) {
    try (Permit permit = lock.acquire()) {
      sleep(SECOND);
    }
  }

  void lockMethodOfAnotherType(Door door) {
    door.lock();
    sleep(SECOND);
  }

  private interface Door {
    void lock();
  }
}
