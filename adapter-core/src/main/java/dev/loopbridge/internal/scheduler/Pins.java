package dev.loopbridge.internal.scheduler;

import java.util.stream.Stream;

/**
 * Monitors to hold around a call of one of the library's executors.
 *
 * <p>A virtual thread with a deep stack can overflow as it unmounts to wait for an executor's lock.
 * Before Java 24 it then stays first in that lock's queue, and others wait behind it for ever. On those
 * JDKs a thread that holds a monitor does not unmount.
 */
final class Pins {
  // Many, so that threads seldom share one. The JIT would leave out the locking of a new object.
  private static final Object[] MONITORS =
      Stream.generate(Object::new).limit(64).toArray();

  private Pins() {}

  static Object monitor() {
    return MONITORS[Math.floorMod(Thread.currentThread().getId(), MONITORS.length)];
  }
}
