package dev.loopbridge.test;

import static java.util.stream.Collectors.groupingBy;

import dev.loopbridge.test.Trace.Site;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The calls of one run, oldest first, and the choice of which is served next. The check's thread
 * alone uses it.
 *
 * <p>Two forms may start the same calls of one step in any order, yet must get their answers in the
 * same. So such calls are put in the order that they had in an earlier run, the guide.
 */
final class Calls {
  private final Scenario scenario;
  /** The guide's calls that this run has not made yet. */
  private final List<Request> expected = new ArrayList<>();

  private final List<Call> all = new ArrayList<>();
  private final List<Call> open = new ArrayList<>();
  private final Map<String, Integer> countsByName = new HashMap<>();

  Calls(Scenario scenario, List<Site> guide) {
    this.scenario = scenario;
    guide.forEach(site -> expected.add(site.request()));
  }

  /** Takes the calls of one step, and gives each its fault. */
  void add(List<Call> fresh) {
    for (Call call : inGuidesOrder(fresh)) {
      int ordinal = countsByName.merge(call.request.name(), 1, Integer::sum) - 1;
      call.inject(scenario.injectionFor(call.request, ordinal));
      all.add(call);
      open.add(call);
    }
  }

  private List<Call> inGuidesOrder(List<Call> fresh) {
    Map<Integer, Call> matched = new HashMap<>();
    List<Call> unmatched = new ArrayList<>(fresh);
    // Calls that differ only in a fixed UUID have the same shape, so equal ones are matched first.
    unmatched.removeIf(call -> match(call, call.request::equals, matched));
    unmatched.removeIf(
        call -> match(call, request -> request.shape().equals(call.request.shape()), matched));
    List<Call> ordered = new ArrayList<>();
    matched.keySet().stream().sorted(Comparator.reverseOrder()).forEach(index -> {
      ordered.add(0, matched.get(index));
      expected.remove((int) index);
    });
    ordered.addAll(unmatched);
    return ordered;
  }

  private boolean match(Call call, Predicate<Request> isLike, Map<Integer, Call> matched) {
    for (int index = 0; index < expected.size(); index++) {
      if (isLike.test(expected.get(index)) && matched.putIfAbsent(index, call) == null) {
        return true;
      }
    }
    return false;
  }

  List<Call> all() {
    return all;
  }

  List<Call> open() {
    open.removeIf(call -> !call.isOpen());
    return open;
  }

  /** Returns a faulted one-value call, or else the oldest, or else a stream that has not begun. */
  @Nullable
  Call nextToAnswer() {
    return open().stream()
        .filter(call -> call.dueFault() != Fault.NO_ANSWER)
        .filter(call -> call.answer() == null || (!call.type.isStream() && call.hasSignal()))
        .min(Comparator.comparing((Call call) -> call.type.isStream())
            .thenComparing(call -> call.dueFault() == null))
        .orElse(null);
  }

  /**
   * Returns the oldest stream with a signal to give. An error comes last, and also waits for the
   * slow answers to newer calls. A loop would finish its item first, where an operator would not,
   * and that is only a matter of reading ahead.
   */
  @Nullable
  Call nextToGoOn(boolean timeCanPass) {
    Call failing = null;
    for (Call call : open()) {
      boolean ready =
          call.dueFault() == null ? call.hasSignal() : call.dueFault() != Fault.NO_ANSWER;
      if (ready && !call.isAboutToFail()) {
        return call;
      } else if (ready && failing == null) {
        failing = call;
      } else if (failing != null && timeCanPass && call.isSlow() && call.time > failing.time) {
        failing = null;
      }
    }
    return failing;
  }

  List<Site> sites() {
    Map<String, List<Request>> byShape =
        all.stream().map(call -> call.request).collect(groupingBy(Request::shape));
    Map<String, Integer> names = new HashMap<>();
    Map<String, Integer> shapes = new HashMap<>();
    List<Site> sites = new ArrayList<>();
    for (Call call : all) {
      Answer answer = call.answer();
      String shape = call.request.shape();
      sites.add(new Site(
          call.request,
          names.merge(call.request.name(), 1, Integer::sum) - 1,
          byShape
              .getOrDefault(shape, List.of())
              .subList(0, shapes.merge(shape, 1, Integer::sum) - 1),
          call.type.mayBeEmpty() && (answer == null || !answer.isEmpty()),
          call.type.isStream() && answer != null && answer.isStreamWithItems()));
    }
    return sites;
  }
}
