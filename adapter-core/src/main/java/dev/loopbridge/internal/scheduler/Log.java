package dev.loopbridge.internal.scheduler;

import java.lang.System.Logger;
import java.lang.System.Logger.Level;

/** All that the library logs. */
public final class Log {
  private Log() {}

  /** The exception handler of a loop that has no other. */
  public static void unhandled(Throwable error) {
    logger().log(Level.ERROR, "A failure reached the event loop, and nobody retrieved it", error);
  }

  /** Notes a failure that our own cancel may well have caused. */
  public static void afterCancel(Throwable error) {
    debug("A source failed after it was cancelled", error);
  }

  public static void debug(String message, Throwable error) {
    logger().log(Level.DEBUG, message, error);
  }

  public static void warn(String message) {
    logger().log(Level.WARNING, message);
  }

  public static void warn(String message, Throwable error) {
    logger().log(Level.WARNING, message, error);
  }

  private static Logger logger() {
    return System.getLogger("dev.loopbridge");
  }
}
