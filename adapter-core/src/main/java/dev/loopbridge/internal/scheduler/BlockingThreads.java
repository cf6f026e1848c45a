package dev.loopbridge.internal.scheduler;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** The platform threads for blocking calls, of which only so many run at once. */
public final class BlockingThreads {
  private static final int LIMIT = 256;
  private static final long PATIENCE = TimeUnit.SECONDS.toNanos(10);
  private static final BlockingThreads ALL = new BlockingThreads();

  /** A blocking call, from the time it asks for a place until its work has returned. */
  public interface Applicant {
    /** Starts the call's thread. Returns false if the call has ended instead. */
    boolean start();

    /** Returns the thread that is doing the call's work just now, if any. */
    @Nullable
    Thread thread();

    /** Returns the flag that is set while the call's work runs. */
    AtomicBoolean isRunning();

    /** Returns {@link #isRunning} of the call that started this one's task, if any. */
    @Nullable
    AtomicBoolean callAbove();
  }

  /** Calls have waited long for a place, while these threads hold all of them. */
  public record Jam(int waiting, List<Thread> holders) {}

  @GuardedBy("this")
  private final Set<Applicant> running = new LinkedHashSet<>();

  /** Each with the time at which it began to wait, oldest first. */
  @GuardedBy("this")
  private final Map<Applicant, Long> waiting = new LinkedHashMap<>();

  /** Calls that need no place so far, by the call above them. */
  @GuardedBy("this")
  private final Map<AtomicBoolean, Set<Applicant>> exempt = new HashMap<>();

  private BlockingThreads() {}

  /**
   * Starts {@code call} now, or when a place is free. It needs none while the call that started its
   * task is running, as that one may be waiting for it.
   */
  public static void enter(Applicant call) {
    if (ALL.admit(call) && !call.start()) {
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

  public static void startThread(Runnable body) {
    ThreadKind.chosen().startOnPlatform("loopbridge-blocking", body);
  }

  /** Returns null unless a call has been waiting for ten seconds at the time {@code now}. */
  public static @Nullable Jam jamAt(long now) {
    List<Applicant> holders;
    int inLine;
    synchronized (ALL) {
      inLine = ALL.waiting.size();
      if (inLine == 0 || now - ALL.waiting.values().iterator().next() < PATIENCE) {
        return null;
      }
      holders = List.copyOf(ALL.running);
    }
    return new Jam(
        inLine, holders.stream().map(Applicant::thread).filter(Objects::nonNull).toList());
  }

  private synchronized boolean admit(Applicant call) {
    AtomicBoolean above = call.callAbove();
    if (above != null && above.get()) {
      return exempt.computeIfAbsent(above, any -> new HashSet<>()).add(call);
    }
    if (running.size() < LIMIT) {
      return running.add(call);
    }
    waiting.put(call, System.nanoTime());
    return false;
  }

  private synchronized @Nullable Applicant passPlaceOn(Applicant call) {
    waiting.remove(call);
    running.remove(call);
    Set<Applicant> siblings = exempt.get(call.callAbove());
    if (siblings != null) {
      siblings.remove(call);
    }
    // A call that outlasts the one above it has a thread already, so it counts even over the limit.
    Set<Applicant> orphans = exempt.remove(call.isRunning());
    if (orphans != null) {
      running.addAll(orphans);
    }
    if (waiting.isEmpty() || running.size() >= LIMIT) {
      return null;
    }
    Applicant next = waiting.keySet().iterator().next();
    waiting.remove(next);
    running.add(next);
    return next;
  }
}
