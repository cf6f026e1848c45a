package dev.loopbridge.test;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a form did in one run.
 *
 * @param sites its subscriptions to what is watched, in the order of their answers
 * @param isEndless whether the run was cut off at a limit
 * @param doubt null, or why this run proves nothing even if the other form does the same
 */
record Trace(
    List<Step> steps,
    List<Site> sites,
    boolean isEndless,
    boolean usedTimers,
    @Nullable String doubt) {
  /**
   * All that happened at one instant of virtual time.
   *
   * @param effects the calls and cancels, whose order does not count
   * @param signals what the subscriber got, in order
   */
  record Step(long time, Cause cause, List<Event> effects, List<Event> signals) {
    boolean hasSameEvents(Step other) {
      return cause == other.cause && effects.equals(other.effects) && signals.equals(other.signals);
    }

    List<Event> events() {
      return Stream.concat(effects.stream(), signals.stream()).toList();
    }
  }

  enum Cause {
    /** The subscription, an answer or a timer. */
    PROGRESS,
    /** The subscriber's cancel, as a fault. */
    CANCEL,
    /** The subscriber's cancel of a form that would have waited for ever. */
    GIVING_UP,
    /** The end of the run. */
    END
  }

  /** @param name that of the method or source, or "" for a signal */
  record Event(Act act, String name, Value value) {}

  enum Act {
    CALL,
    CANCEL,
    LEAVE_OPEN,
    EMIT,
    COMPLETE,
    COMPLETE_EMPTY,
    FAIL,
    /** The form threw, and returned no publisher. */
    THROW
  }

  /**
   * A subscription into which a fault can go.
   *
   * @param ordinal how many subscriptions to the same method came before it
   * @param earlier those of them that have the same shape
   */
  record Site(
      Request request,
      int ordinal,
      List<Request> earlier,
      boolean canBeEmptied,
      boolean isStreamWithItems) {}

  long count(Cause cause) {
    return steps.stream().filter(step -> step.cause() == cause).count();
  }

  boolean hasSignals() {
    return steps.stream().anyMatch(step -> !step.signals().isEmpty());
  }

  /** Returns the time between the step at {@code index} and the one before, or else the start. */
  static long waitBefore(List<Step> steps, int index) {
    return steps.get(index).time() - (index == 0 ? 0 : steps.get(index - 1).time());
  }

  /** Returns the index of the first step in which the events differ, or -1. */
  static int firstDifference(List<Step> one, List<Step> other) {
    int common = Math.min(one.size(), other.size());
    for (int index = 0; index < common; index++) {
      if (!one.get(index).hasSameEvents(other.get(index))) {
        return index;
      }
    }
    return one.size() == other.size() ? -1 : common;
  }
}
