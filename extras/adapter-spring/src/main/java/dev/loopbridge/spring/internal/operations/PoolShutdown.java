package dev.loopbridge.spring.internal.operations;

import dev.loopbridge.spring.internal.CleanUpWait;
import dev.loopbridge.spring.internal.Kernel;
import io.r2dbc.spi.ConnectionFactory;
import java.util.concurrent.TimeUnit;
import org.springframework.beans.factory.config.DestructionAwareBeanPostProcessor;

/**
 * Keeps a connection pool open until no cancelled task is left. Spring destroys a pool after the
 * server and the beans that use it. So this wait covers the clean-up of every body that those have
 * cancelled, even a body that the starter did not start.
 */
final class PoolShutdown implements DestructionAwareBeanPostProcessor {
  // The cancel of a connection that the server has just closed may still be on its way.
  private static final long TIME_FOR_CANCELS_TO_ARRIVE = TimeUnit.SECONDS.toNanos(1);

  // Used only by the thread that closes the application.
  private boolean gaveUp;

  @Override
  public boolean requiresDestruction(Object bean) {
    return bean instanceof ConnectionFactory;
  }

  @Override
  public void postProcessBeforeDestruction(Object bean, String name) {
    if (!gaveUp) { // A task that never ends delays the shutdown once, however many pools there are.
      long start = System.nanoTime();
      gaveUp = !CleanUpWait.until(() -> isQuietSince(start), "Closing \"" + name + "\"");
    }
  }

  private static boolean isQuietSince(long start) {
    return System.nanoTime() - start < TIME_FOR_CANCELS_TO_ARRIVE
        ? Kernel.countLiveTasks() == 0
        : !Kernel.hasCleanUpUnderWay();
  }
}
