package dev.loopbridge.test;

import dev.loopbridge.test.Trace.Event;
import dev.loopbridge.test.Trace.Step;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * Hides the UUIDs and times that change from run to run, as learnt over one check. A new UUID becomes
 * a number, so that a key which is made again still shows. A fixed UUID or time stays as it is.
 */
final class Mask {
  private static final Pattern UUID = Pattern.compile(
      "(?<!\\p{XDigit})\\p{XDigit}{8}(?:-?\\p{XDigit}{4}){3}-?\\p{XDigit}{12}(?!\\p{XDigit})");
  private static final String TIME_OF_DAY = "\\d\\d:\\d\\d(?::\\d\\d(?:[.,]\\d+)?)?Z?";
  /** A date, a time of day, a duration, or the seconds or milliseconds since 1970. */
  private static final Pattern TIME =
      Pattern.compile("\\d{4}-\\d\\d-\\d\\d(?:[T ]" + TIME_OF_DAY + ")?|" + TIME_OF_DAY
          + "|PT(?:-?[\\d.]+[HMS])+|(?<!\\d)(?:1[7-9]|2\\d)\\d{8}(?:\\d{3})?(?!\\d)");

  private static final String NEW_UUID = "<new UUID>";
  private static final String ANY_TIME = "<time>";

  private final Set<String> seenUuids = new HashSet<>();
  /** Those that more than one run has used. */
  private final Set<String> fixedUuids = new HashSet<>();

  private final Set<String> placesOfVaryingTimes = new HashSet<>();

  /** Returns {@code text} without any UUID or time, fixed or not. */
  static String shapeOf(String text) {
    return replace(TIME, replace(UUID, text, any -> "<UUID>"), any -> ANY_TIME);
  }

  /** Takes each run once. */
  void learnUuids(Trace trace) {
    Set<String> used = new HashSet<>();
    tokensByPlace(UUID, trace).values().forEach(used::addAll);
    used.stream().filter(uuid -> !seenUuids.add(uuid)).forEach(fixedUuids::add);
  }

  /** Takes runs of one form in one scenario. */
  void learnTimes(List<Trace> runs) {
    List<Map<String, List<String>>> all =
        runs.stream().map(run -> tokensByPlace(TIME, run)).toList();
    for (Map<String, List<String>> run : all) {
      run.forEach((place, times) -> {
        if (!times.equals(all.get(0).get(place))) {
          placesOfVaryingTimes.add(place);
        }
      });
    }
  }

  /** Returns a copy that also hides the times which vary in {@code runs}. */
  Mask alsoFor(List<Trace> runs) {
    Mask wider = new Mask();
    wider.fixedUuids.addAll(fixedUuids);
    wider.placesOfVaryingTimes.addAll(placesOfVaryingTimes);
    wider.learnTimes(runs);
    return wider;
  }

  /** Returns the steps masked, each with its effects in a fixed order. */
  List<Step> apply(Trace trace) {
    Map<String, String> numbered = new HashMap<>();
    UnaryOperator<String> peek = uuid -> numbered.getOrDefault(uuid, NEW_UUID);
    UnaryOperator<String> number =
        uuid -> numbered.computeIfAbsent(uuid, any -> "<new UUID " + (numbered.size() + 1) + ">");
    List<Step> steps = new ArrayList<>();
    for (Step step : trace.steps()) {
      // Sorted before the numbering too, which must not depend on the order within a step.
      List<Event> effects = masked(sorted(step.effects(), event -> masked(event, peek)), number);
      steps.add(new Step(
          step.time(), step.cause(), sorted(effects, any -> any), masked(step.signals(), number)));
    }
    return steps;
  }

  /** Returns the text of {@code request} as it is in every run. */
  String describe(Request request) {
    Event call = new Event(Trace.Act.CALL, request.name(), request.value());
    return masked(call, any -> NEW_UUID).value().text();
  }

  private static List<Event> sorted(List<Event> events, UnaryOperator<Event> view) {
    record Keyed(String key, Event event) {}
    return events.stream()
        .map(event -> new Keyed(event.act() + " " + view.apply(event).value().text(), event))
        .sorted(Comparator.comparing(Keyed::key))
        .map(Keyed::event)
        .toList();
  }

  private List<Event> masked(List<Event> events, UnaryOperator<String> newUuid) {
    return events.stream().map(event -> masked(event, newUuid)).toList();
  }

  private Event masked(Event event, UnaryOperator<String> newUuid) {
    return rewrite(event, (place, text) -> {
      String rest =
          replace(UUID, text, uuid -> fixedUuids.contains(uuid) ? uuid : newUuid.apply(uuid));
      return placesOfVaryingTimes.contains(place) ? replace(TIME, rest, any -> ANY_TIME) : rest;
    });
  }

  private static Map<String, List<String>> tokensByPlace(Pattern pattern, Trace trace) {
    Map<String, List<String>> tokens = new HashMap<>();
    for (Step step : trace.steps()) {
      for (Event event : step.events()) {
        var unused = rewrite(event, (place, text) -> {
          pattern
              .matcher(text)
              .results()
              .map(MatchResult::group)
              .forEach(token ->
                  tokens.computeIfAbsent(place, any -> new ArrayList<>()).add(token));
          return text;
        });
      }
    }
    tokens.values().forEach(list -> list.sort(null));
    return tokens;
  }

  private static Event rewrite(Event event, BinaryOperator<String> edit) {
    return new Event(event.act(), event.name(), event.value().rewrite(event.name(), edit));
  }

  private static String replace(Pattern pattern, String text, UnaryOperator<String> replacement) {
    return pattern.matcher(text).replaceAll(match -> replacement.apply(match.group()));
  }
}
