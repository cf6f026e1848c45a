package dev.loopbridge.test;

import dev.loopbridge.test.Comparison.Difference;
import dev.loopbridge.test.Run.Limits;
import dev.loopbridge.test.Trace.Cause;
import dev.loopbridge.test.Trace.Site;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Runs the two forms in one scenario at a time, as often as it takes to tell whether they differ. */
final class Judge {
  private static final Limits LONG = new Limits(2_000, 10_000);
  /** For a form that does not end within the long limits. */
  private static final Limits SHORT = new Limits(100, 300);
  /** Jitter with only two values stays hidden in so many runs once in four billion checks. */
  private static final int RUNS_TO_FIND_JITTER = 32;

  private static final int RUNS_WITHOUT_TIMERS = 4;

  private static final String SHARED_STATE = " Create each fake and argument that holds state"
      + " inside the form, and hide a random value with comparing(type, function).";

  private final Simulation simulation;
  private final Snapshots snapshots;
  private final Form<?> chain;
  private final Form<?> body;
  private final Mask mask = new Mask();
  private final RealWaits realWaits = new RealWaits();
  private Limits limits = SHORT;

  /** @param difference null if the forms agree */
  record Verdict(Trace chain, @Nullable Difference difference) {}

  Judge(Simulation simulation, Snapshots snapshots, Form<?> chain, Form<?> body) {
    this.simulation = simulation;
    this.snapshots = snapshots;
    this.chain = chain;
    this.body = body;
  }

  /** Judges the forms as they are, and sets the limits for all later runs. */
  Verdict withoutFaults() {
    // The body goes first. If the chain changed a shared object, the body would seem to do so too.
    Trace earlyBody = run(body, Scenario.NO_FAULT, List.of(), SHORT);
    Trace first = run(chain, Scenario.NO_FAULT, List.of(), LONG);
    if (first.isEndless()) {
      first = run(chain, Scenario.NO_FAULT, List.of(), SHORT);
    } else {
      limits = new Limits(first.steps().size() + SHORT.steps(), LONG.items());
    }
    List<Trace> chains = List.of(first, runChain(Scenario.NO_FAULT, first));
    Difference difference = difference(Scenario.NO_FAULT, chains);
    Trace lateBody = run(body, Scenario.NO_FAULT, earlyBody.sites(), SHORT);
    String change = new Comparison(mask, Scenario.NO_FAULT, List.of(earlyBody, lateBody), List.of())
        .inconsistency();
    if (change != null) {
      throw refusal("The body differs from itself: " + change + "." + SHARED_STATE);
    }
    if (difference == null) {
      requireSomethingToJudge(first);
    }
    return new Verdict(first, difference);
  }

  /** @param guide a run of the chain that had the scenario's calls */
  Verdict judge(Scenario scenario, Trace guide) {
    Trace first = runChain(scenario, guide);
    return new Verdict(first, difference(scenario, List.of(first)));
  }

  Trace runChain(Scenario scenario, Trace guide) {
    return run(chain, scenario, guide.sites(), limits);
  }

  private @Nullable Difference difference(Scenario scenario, List<Trace> chainsSoFar) {
    Trace first = chainsSoFar.get(0);
    List<Trace> chains = new ArrayList<>(chainsSoFar);
    List<Trace> bodies = new ArrayList<>(List.of(run(body, scenario, first.sites(), limits)));
    boolean identical = chains.size() == 1 && first.steps().equals(bodies.get(0).steps());
    if (!identical) {
      Comparison comparison = sample(scenario, chains, bodies);
      if (!comparison.agrees()) {
        String inconsistency = comparison.inconsistency();
        if (inconsistency != null) {
          throw refusal("The chain differs from itself. " + describe(scenario) + ", "
              + inconsistency + "." + SHARED_STATE);
        }
        Difference found = comparison.difference();
        String cancel = found.needsCancel() ? ", and the subscriber cancels in the end, " : ", ";
        return new Difference(
            describe(scenario) + cancel + found.words() + ".", found.needsCancel());
      }
    }
    if (first.doubt() != null) {
      throw refusal(describe(scenario) + ", " + first.doubt());
    }
    return null;
  }

  /**
   * Runs the forms in turn until they agree, or never will. The chain runs both first and last, so a
   * clock that reads the same in its runs did so in the body's.
   */
  private Comparison sample(Scenario scenario, List<Trace> chains, List<Trace> bodies) {
    Trace first = chains.get(0);
    int enough = first.usedTimers() ? RUNS_TO_FIND_JITTER : RUNS_WITHOUT_TIMERS;
    while (true) {
      chains.add(runChain(scenario, first));
      if (Integer.bitCount(bodies.size()) == 1) { // After 1, 2, 4 and so on: comparing is slow.
        Comparison comparison = new Comparison(mask, scenario, chains, bodies);
        if (comparison.agrees() || bodies.size() == enough) {
          return comparison;
        }
        LockSupport.parkNanos(1_000_000); // So that a clock of milliseconds is seen to vary.
      }
      bodies.add(run(body, scenario, first.sites(), limits));
    }
  }

  private void requireSomethingToJudge(Trace trace) {
    if (trace.sites().isEmpty()) {
      throw refusal("Nothing that is watched was subscribed to, so no fault can be tried. Give the"
          + " code under test what probe.watch or probe.source returns. Each form "
          + Report.ofAll(mask.apply(trace)) + ".");
    }
    // A reader of an endless stream may never signal, and yet make calls for its items.
    boolean actsOnItems =
        trace.sites().stream().anyMatch(Site::isStreamWithItems) && trace.count(Cause.PROGRESS) > 1;
    if (trace.count(Cause.GIVING_UP) > 0 && !trace.hasSignals() && !actsOnItems) {
      throw refusal("Neither form ever signals. Let the fakes' streams end within " + LONG.items()
          + " items, and put any other source that the forms wait for behind the probe.");
    }
  }

  private String describe(Scenario scenario) {
    return Report.ofScenario(scenario, mask::describe, error -> snapshots.of(error, any -> null));
  }

  private Trace run(Form<?> form, Scenario scenario, List<Site> guide, Limits within) {
    Trace trace = new Run(simulation, snapshots, realWaits, scenario, guide, within).trace(form);
    mask.learnUuids(trace);
    return trace;
  }

  IllegalStateException refusal(String reason) {
    return simulation.refuse(reason, null);
  }
}
