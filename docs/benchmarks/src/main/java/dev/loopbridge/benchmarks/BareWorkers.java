package dev.loopbridge.benchmarks;

import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/** Threads that make the calls of {@link MapRemote}, and of which only one runs at a time. */
final class BareWorkers {
  private final Queue<Worker> ready = new ConcurrentLinkedQueue<>();
  private final AtomicInteger readyOrRunning = new AtomicInteger();

  // For the worker whose turn it is.
  private final Sum sum = new Sum();
  private int next;

  Sum run() throws InterruptedException {
    List<Worker> workers = new ArrayList<>();
    for (int i = 0; i < MapRemote.AT_ONCE; i++) {
      Worker worker = new Worker();
      workers.add(worker);
      worker.thread.start();
      makeReady(worker);
    }
    for (Worker worker : workers) {
      worker.thread.join();
    }
    return sum;
  }

  private void makeReady(Worker worker) {
    ready.add(worker);
    if (readyOrRunning.getAndIncrement() == 0) {
      ready.remove().giveTurn();
    }
  }

  private void endTurn() {
    if (readyOrRunning.decrementAndGet() > 0) {
      ready.remove().giveTurn();
    }
  }

  private final class Worker {
    final Thread thread = PeerThreads.FACTORY.newThread(this::work);
    private volatile boolean hasTurn;
    // Published by the next turn.
    private int answer;

    private void work() {
      awaitTurn();
      while (next < Batch.HOPS) {
        Sources.remote(next++).subscribe(value -> {
          answer = value;
          makeReady(this);
        });
        endTurn();
        awaitTurn();
        sum.add(answer);
      }
      endTurn();
    }

    void giveTurn() {
      hasTurn = true;
      LockSupport.unpark(thread);
    }

    private void awaitTurn() {
      while (!hasTurn) {
        LockSupport.park();
      }
      hasTurn = false;
    }
  }
}
