package dev.loopbridge.test;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.loopbridge.test.Trace.Act;
import dev.loopbridge.test.Trace.Cause;
import dev.loopbridge.test.Trace.Event;
import dev.loopbridge.test.Trace.Step;
import java.util.ArrayList;
import java.util.List;

/** Collects the events of one run into steps, from any thread. */
final class Recorder {
  private final Simulation simulation;
  private final Timeline timeline;

  @GuardedBy("this")
  private final List<Step> steps = new ArrayList<>();

  /** Not yet recorded: a call that is cancelled before all is idle again does not count. */
  @GuardedBy("this")
  private final List<Call> fresh = new ArrayList<>();

  @GuardedBy("this")
  private boolean stopped;

  Recorder(Simulation simulation, Timeline timeline) {
    this.simulation = simulation;
    this.timeline = timeline;
  }

  long now() {
    return timeline.now();
  }

  synchronized void onSubscribe(Call call) {
    simulation.requireControlledThread("called " + call.request.name());
    fresh.add(call);
  }

  synchronized void onCancel(Call call) {
    if (!fresh.remove(call)) {
      addEffect(Act.CANCEL, call.request);
    }
  }

  synchronized void onVoidCall(Request request) {
    simulation.requireControlledThread("called " + request.name());
    addEffect(Act.CALL, request);
  }

  synchronized void onSignal(Act act, Value value) {
    simulation.requireControlledThread("signalled its subscriber");
    if (!stopped) {
      currentStep().signals().add(new Event(act, "", value));
    }
  }

  synchronized void addEffect(Act act, Request request) {
    if (!stopped) {
      currentStep().effects().add(new Event(act, request.name(), request.value()));
    }
  }

  /** Records and returns the calls that were made since the last time, and that still stand. */
  synchronized List<Call> takeNewCalls() {
    List<Call> calls = fresh.stream().filter(Call::isOpen).toList();
    fresh.clear();
    calls.forEach(call -> addEffect(Act.CALL, call.request));
    return calls;
  }

  synchronized void beginStep(Cause cause) {
    if (!stopped) {
      steps.add(new Step(timeline.now(), cause, new ArrayList<>(), new ArrayList<>()));
    }
  }

  synchronized int stepCount() {
    return steps.size();
  }

  /** Ignores all later events, and returns the steps. */
  synchronized List<Step> stop() {
    stopped = true;
    return steps;
  }

  @GuardedBy("this")
  private Step currentStep() {
    if (steps.isEmpty() || steps.get(steps.size() - 1).time() != timeline.now()) {
      beginStep(Cause.PROGRESS);
    }
    return steps.get(steps.size() - 1);
  }
}
