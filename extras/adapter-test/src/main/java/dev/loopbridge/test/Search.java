package dev.loopbridge.test;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.summarizingInt;
import static java.util.stream.Collectors.toSet;

import dev.loopbridge.test.Comparison.Difference;
import dev.loopbridge.test.Scenario.Failure;
import dev.loopbridge.test.Scenario.Injection;
import dev.loopbridge.test.Scenario.Reach;
import dev.loopbridge.test.Trace.Site;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.IntSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Chooses the scenarios of a check, simplest first. Each call gets each fault. If the chain then
 * makes calls that it did not make before, each of those gets a second fault. A call that it retries
 * also gets its fault on every attempt. Calls that overlap are also all left unanswered.
 */
final class Search {
  private static final int MAX_FAULTS = 2;
  /** A method that is called often gets faults in its first few calls, and in its last. */
  private static final int FIRST_CALLS = 3;

  /**
   * @param before the chain's run without the scenario's last change
   * @param counts false if an earlier fault is excepted, or has already shown a difference
   */
  private record Case(Scenario scenario, Trace before, boolean counts) {}

  private final Judge judge;
  private final List<Failure> failures;
  private final List<Exemption> exemptions;
  private final List<Exemption> unmatched;
  private final Queue<Case> queue = new ArrayDeque<>();
  private final Map<Exemption, String> differences = new LinkedHashMap<>();
  private final Set<String> namesOfCalls = new TreeSet<>();

  Search(Judge judge, List<Failure> failures, List<Exemption> exemptions) {
    this.judge = judge;
    this.failures = failures;
    this.exemptions = exemptions;
    this.unmatched = new ArrayList<>(exemptions);
  }

  /** Returns one paragraph for each difference. */
  List<String> differences() {
    Judge.Verdict plain = judge.withoutFaults();
    if (plain.difference() != null) {
      return List.of(plain.difference().words()); // Most faults would only show it again.
    }
    addFaults(Scenario.NO_FAULT, plain.chain(), plain.chain().sites(), true);
    while (!queue.isEmpty()) {
      tryCase(queue.remove());
    }
    if (!unmatched.isEmpty()) {
      throw judge.refusal(unmatched.get(0)
          + " matches no fault that the check tries. The calls are "
          + String.join(", ", namesOfCalls) + ". EMPTY is not tried on a Single, a Completable or a"
          + " call that is empty anyway.");
    }
    return List.copyOf(differences.values());
  }

  private void tryCase(Case next) {
    Scenario scenario = next.scenario();
    Request request = scenario.last().target().request();
    Fault fault = scenario.last().fault();
    namesOfCalls.add(request.name());
    unmatched.removeIf(exemption -> exemption.covers(request, fault));
    if (next.counts() && isOpen(request, fault)) {
      Judge.Verdict verdict = judge.judge(scenario, next.before());
      Difference difference = verdict.difference();
      if (difference != null) {
        boolean ofCancel = fault == Fault.NO_ANSWER && difference.needsCancel();
        report(difference, request, ofCancel ? Fault.CANCEL : fault);
      }
      goDeeper(next, verdict.chain(), difference == null);
    } else if (!unmatched.isEmpty() && scenario.injections().size() < MAX_FAULTS) {
      // Only to learn whether an except names a call that this fault reveals.
      goDeeper(next, judge.runChain(scenario, next.before()), false);
    }
  }

  /** Returns whether this fault is neither excepted nor reported already. */
  private boolean isOpen(Request request, Fault fault) {
    return Stream.concat(exemptions.stream(), differences.keySet().stream())
        .noneMatch(exemption -> exemption.covers(request, fault));
  }

  private void report(Difference difference, Request request, Fault fault) {
    if (isOpen(request, fault)) {
      Exemption remedy = new Exemption(request.name(), Set.of(fault));
      differences.put(
          remedy, difference.words() + "\nIf that is intended or cannot happen: " + remedy);
    }
  }

  private void goDeeper(Case done, Trace chain, boolean counts) {
    Scenario scenario = done.scenario();
    Injection last = scenario.last();
    if (last.reach() == Reach.METHOD) {
      return;
    }
    if (mayHaveLimit(scenario, chain)) {
      queue.add(new Case(scenario.reaching(Reach.METHOD), chain, counts));
    }
    Function<Site, ?> identity = last.reach() == Reach.RETRIES
        ? site -> site.request().shape()
        : site -> List.of(site.request().shape(), site.earlier().size());
    Set<?> known = done.before().sites().stream().map(identity).collect(toSet());
    List<Site> revealed = chain.sites().stream()
        .filter(site -> !known.contains(identity.apply(site)))
        .toList();
    String faulted = last.target().request().shape();
    if (last.fault() != Fault.CANCEL
        && revealed.stream().anyMatch(site -> site.request().shape().equals(faulted))) {
      queue.add(new Case(scenario.reaching(Reach.RETRIES), chain, counts));
    }
    if (scenario.injections().size() < MAX_FAULTS) {
      addFaults(scenario, chain, revealed, counts);
    }
  }

  /**
   * Returns whether the chain went on calling a method whose first call had no answer. A limit on
   * such calls shows only if none of them answers. That is not tried with timeouts: they would all
   * expire at one instant, where the forms need not agree on how many of them are handled.
   */
  private static boolean mayHaveLimit(Scenario scenario, Trace chain) {
    Injection last = scenario.last();
    String method = last.target().request().name();
    return scenario.injections().size() == 1
        && last.fault() == Fault.NO_ANSWER
        && last.target().ordinal() == 0
        && last.afterItems() == 0
        && !chain.usedTimers()
        && chain.sites().stream()
                .filter(site -> site.request().name().equals(method))
                .count()
            > 2;
  }

  private void addFaults(Scenario scenario, Trace chain, List<Site> sites, boolean counts) {
    Map<String, IntSummaryStatistics> ordinals = sites.stream()
        .collect(groupingBy(site -> site.request().name(), summarizingInt(Site::ordinal)));
    for (Site site : sites) {
      IntSummaryStatistics ofMethod = requireNonNull(ordinals.get(site.request().name()));
      if (site.ordinal() < ofMethod.getMin() + FIRST_CALLS || site.ordinal() == ofMethod.getMax()) {
        for (Injection injection : faultsOf(site)) {
          queue.add(new Case(scenario.then(injection), chain, counts));
        }
      }
    }
  }

  private List<Injection> faultsOf(Site site) {
    List<Injection> faults = new ArrayList<>();
    if (site.canBeEmptied()) {
      faults.add(new Injection(site, Fault.EMPTY, null, 0, Reach.ONE_CALL));
    }
    for (int items = 0; items <= (site.isStreamWithItems() ? 1 : 0); items++) {
      for (Failure failure : failures) {
        faults.add(new Injection(site, Fault.ERROR, failure, items, Reach.ONE_CALL));
      }
      faults.add(new Injection(site, Fault.CANCEL, null, items, Reach.ONE_CALL));
      faults.add(new Injection(site, Fault.NO_ANSWER, null, items, Reach.ONE_CALL));
    }
    return faults;
  }
}
