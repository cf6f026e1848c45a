package dev.loopbridge.test;

import static java.util.stream.Collectors.joining;

import dev.loopbridge.test.Scenario.Injection;
import dev.loopbridge.test.Scenario.Reach;
import dev.loopbridge.test.Trace.Act;
import dev.loopbridge.test.Trace.Cause;
import dev.loopbridge.test.Trace.Event;
import dev.loopbridge.test.Trace.Step;
import java.math.BigDecimal;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToLongFunction;

/** Puts the difference between two runs into words. The runs have names, such as "the chain". */
record Report(String one, String other) {
  /** A time, in nanoseconds, that a few answers can add up to and that nobody would wait. */
  static final long UNNOTICED = 100 * Run.ANSWER_TIME;

  private static final long MILLISECOND = 1_000_000;
  private static final int MAX_EVENTS = 3;

  /** How long a run waited, and since what. The origin is empty if it did not wait. */
  private record Delay(String length, String origin) {
    @Override
    public String toString() {
      return origin.isEmpty() ? length : length + " after " + origin;
    }
  }

  /** Returns the start of a sentence, such as "When shop.find(1) is empty". */
  static String ofScenario(
      Scenario scenario, Function<Request, String> calls, Function<Throwable, Value> errors) {
    if (scenario.injections().isEmpty()) {
      return "With no fault";
    }
    if (scenario.last().reach() == Reach.METHOD) {
      return "When no call of " + scenario.last().target().request().name() + " answers";
    }
    List<String> faults = new ArrayList<>();
    for (Injection injection : scenario.injections()) {
      String text = calls.apply(injection.target().request());
      long repeat =
          injection.target().earlier().stream().map(calls).filter(text::equals).count();
      String call = (repeat == 0 ? "" : "call " + (repeat + 1) + " of ") + Excerpt.shorten(text);
      String fault = switch (injection.fault()) {
        case EMPTY -> call + " is empty";
        case ERROR -> call + " fails with " + errors.apply(injection.newError()).head();
        case NO_ANSWER -> call + (injection.afterItems() == 0 ? " never answers" : " falls silent");
        case CANCEL -> "the subscriber cancels during " + call;
      };
      faults.add(fault
          + (injection.afterItems() == 0 ? "" : " after its first item")
          + (injection.reach() == Reach.RETRIES ? " on every attempt" : ""));
    }
    return "When " + String.join(" and then ", faults);
  }

  /** Says what a run does from start to end. */
  static String ofAll(List<Step> steps) {
    return words(steps.stream().flatMap(step -> step.events().stream()).toList());
  }

  /** Tells of the first step in which the events differ. */
  String ofEvents(List<Step> first, List<Step> second) {
    int index = Trace.firstDifference(first, second);
    // A run that has got no further than a later cause did nothing where the other one acted.
    Cause cause = causeAt(first, index).compareTo(causeAt(second, index)) < 0
        ? causeAt(first, index)
        : causeAt(second, index);
    Step mine = stepAt(first, index, cause);
    Step theirs = stepAt(second, index, cause);
    List<Event> onlyMine = surplus(mine, theirs);
    List<Event> onlyTheirs = surplus(theirs, mine);
    if (onlyMine.isEmpty() && onlyTheirs.isEmpty()) {
      boolean isMine = causeAt(first, index) == cause;
      return (isMine ? one : other) + " is still waiting, but " + (isMine ? other : one)
          + " is not";
    } else if (onlyTheirs.isEmpty()) {
      return one + " " + words(onlyMine) + ", but " + other + lack(onlyMine, second, index);
    } else if (onlyMine.isEmpty()) {
      return other + " " + words(onlyTheirs) + ", but " + one + lack(onlyTheirs, first, index);
    }
    long myWait = Trace.waitBefore(first, index);
    long theirWait = Trace.waitBefore(second, index);
    // Two longer waits may be random, and then either can be the later one.
    if (myWait != theirWait && Math.min(myWait, theirWait) <= UNNOTICED) {
      return one + (myWait > theirWait ? " later " : " ") + words(onlyMine) + ", but " + other
          + (myWait > theirWait ? " " : " later ") + words(onlyTheirs);
    }
    return contrast(onlyMine, onlyTheirs);
  }

  /** Tells of a step that all runs have, but at another time in each form. */
  String ofTimes(List<List<Step>> firsts, List<List<Step>> seconds, int index) {
    Delay mine = delay(firsts, index);
    Delay theirs = delay(seconds, index);
    return one + " " + words(firsts.get(0).get(index).events()) + " " + mine + ", but " + other
        + " does so "
        + (mine.origin().equals(theirs.origin()) && !theirs.origin().isEmpty()
            ? "after " + theirs.length()
            : theirs);
  }

  static String duration(long nanos) {
    long micros = Math.round(nanos / 1e3);
    return micros >= 1_000_000
        ? BigDecimal.valueOf(micros, 6).stripTrailingZeros().toPlainString() + " s"
        : BigDecimal.valueOf(micros, 3).stripTrailingZeros().toPlainString() + " ms";
  }

  /** Counts from the step in which the timer was set, if the answers' microseconds give that away. */
  private static Delay delay(List<List<Step>> runs, int index) {
    List<Step> run = runs.get(0);
    long time = run.get(index).time();
    int since = index - 1;
    if (Trace.waitBefore(run, index) <= UNNOTICED) {
      return new Delay("at once", "");
    }
    while (since >= 0 && (time - run.get(since).time()) % MILLISECOND != 0) {
      since--;
    }
    int start = since >= 0 || time % MILLISECOND == 0 ? since : index - 1;
    ToLongFunction<List<Step>> wait =
        any -> any.get(index).time() - (start < 0 ? 0 : any.get(start).time());
    long nanos = wait.applyAsLong(run);
    String length = Comparison.varies(runs, wait)
        ? "a random time"
        : duration(nanos < MILLISECOND ? nanos : nanos - nanos % MILLISECOND);
    return new Delay(length, start < 0 ? "it starts" : origin(run, start));
  }

  private static String origin(List<Step> run, int index) {
    Step step = run.get(index);
    if (step.cause() != Cause.PROGRESS) {
      return "the cancel";
    }
    List<Event> first = step.events().stream().limit(1).toList();
    long count = run.subList(0, index + 1).stream()
        .filter(earlier -> earlier.events().containsAll(first))
        .count();
    return "it " + words(first) + (count == 1 ? "" : " for the " + ordinal(count) + " time");
  }

  private static String ordinal(long number) {
    long digit = number % 100 / 10 == 1 ? 0 : number % 10;
    return number + (digit == 1 ? "st" : digit == 2 ? "nd" : digit == 3 ? "rd" : "th");
  }

  private static Cause causeAt(List<Step> steps, int index) {
    return index < steps.size() ? steps.get(index).cause() : Cause.END;
  }

  private static Step stepAt(List<Step> steps, int index, Cause cause) {
    return index < steps.size() && steps.get(index).cause() == cause
        ? steps.get(index)
        : new Step(0, cause, List.of(), List.of());
  }

  /** Returns the effects that only {@code step} has, and its signals between those that both have. */
  private static List<Event> surplus(Step step, Step other) {
    List<Event> events = new ArrayList<>(step.effects());
    other.effects().forEach(events::remove);
    Deque<Event> signals = new ArrayDeque<>(step.signals());
    Deque<Event> others = new ArrayDeque<>(other.signals());
    while (!signals.isEmpty() && signals.getFirst().equals(others.peekFirst())) {
      signals.removeFirst();
      others.removeFirst();
    }
    while (!signals.isEmpty() && signals.getLast().equals(others.pollLast())) {
      signals.removeLast();
    }
    events.addAll(signals);
    return events;
  }

  private static String lack(List<Event> events, List<Step> steps, int index) {
    List<Step> rest = steps.subList(index, steps.size());
    boolean later = rest.stream()
        .takeWhile(step -> step.cause() != Cause.GIVING_UP)
        .anyMatch(step -> step.events().contains(events.get(0)));
    return later ? " does so only later" : " does not";
  }

  private String contrast(List<Event> mine, List<Event> theirs) {
    for (Event event : mine) {
      for (Event like : theirs) {
        if (event.act() == like.act() && event.name().equals(like.name()) && !event.equals(like)) {
          Excerpt part = Excerpt.ofDifference(event.value(), like.value());
          return part.path().isEmpty()
              ? one + " " + verb(event, part.one()) + ", but " + other + " "
                  + verb(like, part.other())
              : one + " " + verb(event, subject(event)) + " where " + part.path() + " is "
                  + part.one() + ", but in " + other + " it is " + part.other();
        }
      }
    }
    return one + " " + words(mine) + ", but " + other + " " + words(theirs);
  }

  private static String subject(Event event) {
    return event.act() == Act.EMIT ? "a value" : event.value().head();
  }

  private static String words(List<Event> events) {
    if (events.isEmpty()) {
      return "does nothing";
    }
    int shown = events.size() <= MAX_EVENTS + 1 ? events.size() : MAX_EVENTS;
    String rest =
        shown == events.size() ? "" : " and does " + (events.size() - shown) + " more things";
    return events.subList(0, shown).stream()
            .map(event -> verb(event, Excerpt.shorten(event.value().text())))
            .collect(joining(" and "))
        + rest;
  }

  private static String verb(Event event, String object) {
    return switch (event.act()) {
      case CALL -> "calls " + object;
      case CANCEL -> "cancels " + object;
      case LEAVE_OPEN -> "leaves " + object + " open";
      case EMIT -> "emits " + object;
      case COMPLETE -> "completes";
      case COMPLETE_EMPTY -> "completes empty";
      case FAIL -> "fails with " + object;
      case THROW -> "throws " + object + " before it returns a publisher";
    };
  }
}
