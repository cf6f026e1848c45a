package dev.loopbridge.internal.scheduler;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The platform threads for blocking calls: a new one for each, and only so many at once. */
public final class BlockingThreads {
  private static final int LIMIT = 256;
  private static final BlockingThreads ALL = new BlockingThreads();

  /** A blocking call, from the time it asks for a thread until it gives up its place. */
  public interface Applicant {
    /** Starts the call's thread. Returns false if the call has ended instead. */
    boolean start();
  }

  @GuardedBy("this")
  private final Set<Applicant> running = new HashSet<>();

  @GuardedBy("this")
  private final Set<Applicant> waiting = new LinkedHashSet<>();

  private BlockingThreads() {}

  /** Starts {@code call} now, or when a place is free. */
  public static void enter(Applicant call) {
    if (ALL.takePlace(call) && !call.start()) {
      leave(call);
    }
  }

  /** Frees the place of {@code call}, or takes it out of the line. Later calls do nothing. */
  public static void leave(Applicant call) {
    Applicant next = ALL.passPlaceOn(call);
    while (next != null && !next.start()) {
      next = ALL.passPlaceOn(next);
    }
  }

  public static Thread newThread(Runnable body, @Nullable ClassLoader loader) {
    Thread thread = Threads.daemon("loopbridge-blocking", body);
    thread.setContextClassLoader(loader);
    return thread;
  }

  private synchronized boolean takePlace(Applicant call) {
    boolean free = running.size() < LIMIT;
    (free ? running : waiting).add(call);
    return free;
  }

  private synchronized @Nullable Applicant passPlaceOn(Applicant call) {
    if (waiting.remove(call) || !running.remove(call) || waiting.isEmpty()) {
      return null;
    }
    Applicant next = waiting.iterator().next();
    waiting.remove(next);
    running.add(next);
    return next;
  }
}
