package dev.loopbridge.test;

import dev.loopbridge.test.Trace.Cause;
import dev.loopbridge.test.Trace.Step;
import java.util.List;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Several runs of each form in one scenario, masked, and whether they agree. */
final class Comparison {
  /** @param needsCancel whether it shows only when the subscriber cancels both forms in the end */
  record Difference(String words, boolean needsCancel) {}

  private final List<List<Step>> chains;
  private final List<List<Step>> bodies;
  /**
   * Whether the answers' microseconds count. They tell where a timeout starts, but elsewhere they
   * would only set a loop with a sleep apart from an interval.
   */
  private final boolean exact;

  Comparison(Mask mask, Scenario scenario, List<Trace> chains, List<Trace> bodies) {
    mask.learnTimes(chains);
    this.chains = chains.stream().map(mask::apply).toList();
    this.bodies = bodies.stream().map(mask.alsoFor(bodies)::apply).toList();
    this.exact = scenario.has(Fault.NO_ANSWER);
  }

  /** With jitter, a race can end either way. Then it is enough that the forms can do the same. */
  boolean agrees() {
    if (hasJitter()) {
      return bodies.stream().anyMatch(this::isLikeAChain);
    }
    return oddChain() == null && isLikeAChain(bodies.get(0));
  }

  /** Returns a run of the chain whose events are not those of the first, if there is one. */
  private @Nullable List<Step> oddChain() {
    return chains.stream()
        .filter(run -> Trace.firstDifference(chains.get(0), run) >= 0)
        .findFirst()
        .orElse(null);
  }

  /** Says how the runs that were given as the chain's differ from each other, if they do. */
  @Nullable
  String inconsistency() {
    List<Step> odd = oddChain();
    return odd == null ? null : new Report("one run", "another").ofEvents(chains.get(0), odd);
  }

  /** Says how the forms differ. They must not agree. */
  Difference difference() {
    Report report = new Report("the chain", "the body");
    List<Step> chain = chains.get(0);
    List<Step> body = bodies.get(0);
    int index = Trace.firstDifference(chain, body);
    String words;
    if (index >= 0) {
      words = report.ofEvents(chain, body);
    } else {
      index = firstUntimelyStep(body, chains);
      words = report.ofTimes(chains, like(body, bodies), index);
    }
    return new Difference(words, hasGivenUp(chain, index) && hasGivenUp(body, index));
  }

  private static boolean hasGivenUp(List<Step> run, int index) {
    return run.stream().limit(index + 1L).anyMatch(step -> step.cause() == Cause.GIVING_UP);
  }

  private boolean isLikeAChain(List<Step> body) {
    List<List<Step>> alike = like(body, chains);
    return !alike.isEmpty() && firstUntimelyStep(body, alike) < 0;
  }

  private static List<List<Step>> like(List<Step> run, List<List<Step>> runs) {
    return runs.stream().filter(other -> Trace.firstDifference(run, other) < 0).toList();
  }

  /** Returns whether two runs of the chain did the same thing at different times. */
  private boolean hasJitter() {
    List<Step> first = chains.get(0);
    for (List<Step> run : chains) {
      int differsAt = Trace.firstDifference(first, run);
      for (int index = 0; index < (differsAt < 0 ? run.size() : differsAt); index++) {
        if (run.get(index).time() != first.get(index).time()) {
          return true;
        }
      }
    }
    return false;
  }

  /** Takes runs that all have the same events. Returns -1 if the body does each in time. */
  private int firstUntimelyStep(List<Step> body, List<List<Step>> alike) {
    for (int index = 0; index < body.size(); index++) {
      if (body.get(index).cause() == Cause.PROGRESS && !isInTime(body, index, alike)) {
        return index;
      }
    }
    return -1;
  }

  private boolean isInTime(List<Step> body, int index, List<List<Step>> alike) {
    ToLongFunction<List<Step>> time = run -> run.get(index).time();
    ToLongFunction<List<Step>> wait = run -> Trace.waitBefore(run, index);
    long slack = exact ? 0 : Report.UNNOTICED;
    for (ToLongFunction<List<Step>> measure : List.of(time, wait)) {
      long own = measure.applyAsLong(body);
      if (alike.stream().anyMatch(run -> Math.abs(measure.applyAsLong(run) - own) <= slack)) {
        return true;
      }
    }
    // Where the chain waits for a random time, any wait will do.
    return varies(alike, time) && varies(alike, wait) && wait.applyAsLong(body) > Report.UNNOTICED;
  }

  static boolean varies(List<List<Step>> runs, ToLongFunction<List<Step>> measure) {
    return runs.stream().mapToLong(measure).distinct().count() > 1;
  }
}
