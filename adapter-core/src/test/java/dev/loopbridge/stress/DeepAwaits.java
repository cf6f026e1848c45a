package dev.loopbridge.stress;

import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.contract.Steps.eventually;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.loopbridge.Async;
import java.lang.management.ManagementFactory;
import javax.management.JMException;
import javax.management.ObjectName;

/**
 * A program for one processor, in which three tasks wait at once with stacks so full that their
 * virtual threads cannot unmount.
 */
final class DeepAwaits {
  private static final int TASKS = 3;

  private DeepAwaits() {}

  public static void main(String[] arguments) throws Exception {
    int counted = Async.run(() -> {
      int frames = createTask(DeepAwaits::framesThatFit).await() * 2 / 3;
      return countTasks(TASKS, frames);
    });

    assertEquals(TASKS, counted);
    if (Runtime.version().feature() >= 24) {
      eventually(() -> carriers() == 1, () -> "The scheduler has kept " + carriers() + " carriers");
    }
    System.out.println("went on");
  }

  @SuppressWarnings("InfiniteRecursion")
  private static int framesThatFit() {
    try {
      return 1 + framesThatFit();
    } catch (StackOverflowError full) {
      return 0;
    }
  }

  private static int countTasks(int tasks, int frames) throws Exception {
    return tasks == 0
        ? 0
        : createTask(() -> 1 + descend(frames, tasks - 1, frames)).await();
  }

  private static int descend(int framesLeft, int tasks, int frames) throws Exception {
    return framesLeft > 0
        ? descend(framesLeft - 1, tasks, frames)
        : createTask(() -> countTasks(tasks, frames)).await();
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
