package dev.loopbridge.stress;

import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.run;
import static dev.loopbridge.Async.sleep;
import static dev.loopbridge.contract.Steps.eventually;
import static dev.loopbridge.contract.Steps.hang;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopbridge.EventLoop;
import dev.loopbridge.Task;
import dev.loopbridge.contract.DeepStack;
import dev.loopbridge.contract.Gate;
import dev.loopbridge.contract.Steps;
import dev.loopbridge.internal.scheduler.ThreadKind;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import javax.management.JMException;
import javax.management.ObjectName;

/** Programs for one processor, whose threads wait with stacks so full that they cannot unmount. */
enum DeepWaits {
  MANY_TASKS_AWAIT {
    @Override
    void check() throws Exception {
      assertEquals(100, run(() -> createTask(() -> countTasks(100)).await()));
    }
  },

  RUN_WAITS_FOR_A_LEFTOVER_TASK {
    @Override
    void check() throws Exception {
      Callable<Task<Integer>> program = () -> run(() -> {
        Task<Integer> leftover = createTask(() -> {
          try {
            return hang();
          } finally {
            sleep(A_WHILE);
          }
        });
        sleep(Duration.ZERO);
        return leftover;
      });

      assertTrue(startDeep(program).get().isCancelled());
    }
  },

  RUN_UNTIL_COMPLETE_WAITS_FOR_A_FAILURE {
    @Override
    void check() throws Exception {
      IOException failure = new IOException("of the body");
      try (EventLoop loop = EventLoop.create()) {
        Future<IOException> thrown = startDeep(() -> assertThrows(
            IOException.class,
            () -> loop.runUntilComplete(() -> {
              sleep(A_WHILE);
              return Steps.raise(failure);
            })));

        assertSame(failure, thrown.get());
      }
    }
  },

  TWO_THREADS_CLOSE_A_LOOP {
    @Override
    void check() throws Exception {
      Gate body = new Gate();
      Gate cleanUp = new Gate();
      EventLoop loop = EventLoop.create();
      Task<Void> task = loop.createTask(() -> {
        try {
          body.suspend();
        } finally {
          cleanUp.suspend();
        }
      });
      body.blockUntilReached();

      Future<Boolean> first = startDeep(() -> {
        loop.close();
        return task.isDone();
      });
      cleanUp.blockUntilReached();
      Thread second = new Thread(loop::close);
      second.start();
      eventually(() -> second.getState() != Thread.State.RUNNABLE, () -> "close() did not wait");
      cleanUp.open();

      second.join();
      assertTrue(first.get());
    }
  };

  /** Long enough for the waiting thread to park. */
  private static final Duration A_WHILE = Duration.ofMillis(50);

  abstract void check() throws Exception;

  public static void main(String[] arguments) throws Exception {
    for (DeepWaits program : values()) {
      program.check();
      System.out.println(program + " went on");
    }
    if (Runtime.version().feature() >= 24) {
      eventually(() -> carriers() == 1, () -> "The scheduler has kept " + carriers() + " carriers");
    }
  }

  private static <T> Future<T> startDeep(Callable<T> action) {
    FutureTask<T> outcome = new FutureTask<>(() -> DeepStack.call(action));
    ThreadKind.chosen().execute(outcome);
    return outcome;
  }

  private static int countTasks(int tasks) throws Exception {
    Callable<Integer> rest = () -> createTask(() -> countTasks(tasks - 1)).await();
    return tasks == 0 ? 0 : 1 + DeepStack.call(rest);
  }

  private static int carriers() {
    try {
      ObjectName scheduler = new ObjectName("jdk.management:type=VirtualThreadScheduler");
      return (int)
          ManagementFactory.getPlatformMBeanServer().getAttribute(scheduler, "Parallelism");
    } catch (JMException e) {
      throw new AssertionError(e);
    }
  }
}
