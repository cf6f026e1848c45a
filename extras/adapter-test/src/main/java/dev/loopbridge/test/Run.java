package dev.loopbridge.test;

import dev.loopbridge.CancelledError;
import dev.loopbridge.test.Trace.Act;
import dev.loopbridge.test.Trace.Cause;
import dev.loopbridge.test.Trace.Site;
import dev.loopbridge.test.Trace.Step;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One run of one form, on the check's thread. It does one thing at a time, and then waits until all
 * is idle. In order of preference:
 *
 * <ol>
 *   <li>It answers a one-value call, or begins a stream. That takes a microsecond, which tells a
 *       timeout for each call from one overall.
 *   <li>It gives a stream's next signal. That takes no time and is not recorded, so it does not show
 *       how far a form reads ahead.
 *   <li>It moves the time to the next timer.
 *   <li>It cancels a form that has not ended, and goes on for the sake of its clean-up.
 * </ol>
 */
final class Run {
  static final long ANSWER_TIME = 1_000;

  private static final long HORIZON = Duration.ofDays(365).toNanos();
  /** How many timers in a row may ring without an event. */
  private static final int MAX_SILENT_TIMERS = 2_000;

  private static final int CLEAN_UP_ROUNDS = 100;

  /** @param items for each stream; the form itself may emit three times as many */
  record Limits(int steps, int items) {}

  private final Simulation simulation;
  private final Scenario scenario;
  private final Limits limits;
  private final RealWaits realWaits;

  private final Timeline timeline = new Timeline();
  private final Recorder recorder;
  private final Watcher watcher;
  private final FormSubscriber subscriber;
  private final Calls calls;

  private int silentTimers;
  private boolean usedTimers;
  private boolean reachedLimit;

  Run(
      Simulation simulation,
      Snapshots snapshots,
      RealWaits realWaits,
      Scenario scenario,
      List<Site> guide,
      Limits limits) {
    this.simulation = simulation;
    this.scenario = scenario;
    this.limits = limits;
    this.realWaits = realWaits;
    this.recorder = new Recorder(simulation, timeline);
    this.watcher = new Watcher(simulation, snapshots, recorder);
    this.subscriber = new FormSubscriber(watcher, recorder, 3 * limits.items());
    this.calls = new Calls(scenario, guide);
  }

  Trace trace(Form<?> form) {
    Timeline.setCurrent(timeline);
    try {
      subscriber.subscribeTo(form);
      settle();
      play();
      if (scenario.equals(Scenario.NO_FAULT) && isWaiting() && calls.open().isEmpty()) {
        realWaits.forForm(this::settle);
      }
      String doubt = doubt();
      if (isWaiting()) {
        letAnswerTimePass();
        recorder.beginStep(Cause.GIVING_UP);
        subscriber.cancel();
        settle();
        silentTimers = 0;
        play();
      }
      return new Trace(lastSteps(), calls.sites(), isEndless(), usedTimers, doubt);
    } finally {
      cleanUp();
    }
  }

  private boolean isWaiting() {
    return !reachedLimit && !subscriber.hasEnded();
  }

  private void play() {
    while (!reachedLimit && advance()) {
      settle();
    }
  }

  private void settle() {
    simulation.settle(timeline);
    calls.add(recorder.takeNewCalls());
    reachedLimit |= subscriber.isFull();
  }

  /** Does the next thing. Returns false if there is none. */
  private boolean advance() {
    boolean hasCall = calls.nextToAnswer() != null;
    boolean hasTimer = timeline.nextDue() <= HORIZON && silentTimers < MAX_SILENT_TIMERS;
    Call stream = hasCall ? null : calls.nextToGoOn(hasTimer);
    if (stream != null) {
      goOn(stream);
      return true;
    }
    if (!hasCall && !hasTimer) {
      return false;
    }
    if (recorder.stepCount() >= limits.steps()) {
      reachedLimit = true;
    } else if (hasCall) {
      answerNextCall();
    } else {
      usedTimers = true;
      int steps = recorder.stepCount();
      timeline.moveTo(timeline.nextDue());
      settle();
      silentTimers = recorder.stepCount() == steps ? silentTimers + 1 : 0;
    }
    return true;
  }

  private void answerNextCall() {
    letAnswerTimePass();
    silentTimers = 0;
    Call call = calls.nextToAnswer();
    if (call == null) {
      return; // A timer has cancelled it meanwhile.
    }
    if (call.answer() == null && call.dueFault() == null) {
      ask(call);
    }
    if (call.dueFault() != null || (!call.type.isStream() && call.hasSignal())) {
      goOn(call);
    }
  }

  private void letAnswerTimePass() {
    long end = timeline.now() + ANSWER_TIME;
    while (timeline.nextDue() <= end) {
      timeline.moveTo(timeline.nextDue());
      settle();
    }
    timeline.moveTo(end);
  }

  private void goOn(Call call) {
    Fault fault = call.dueFault();
    if (fault == null) {
      call.give();
      return;
    }
    call.strike();
    if (fault == Fault.CANCEL) {
      recorder.beginStep(Cause.CANCEL);
      subscriber.cancel();
    }
  }

  private void ask(Call call) {
    long timers = timeline.timersSet();
    int known = calls.all().size();
    Answer answer = call.ask(simulation.libraries(), limits.items());
    settle();
    if (timeline.timersSet() != timers) {
      call.markSlow();
    } else if (calls.all().size() == known) { // Or else the fake waits for another watched call.
      realWaits.forFake(call.request.name(), answer);
    }
  }

  /** Says why the run so far proves nothing, if that is so. */
  private @Nullable String doubt() {
    for (Call call : calls.all()) {
      Answer answer = call.answer();
      if (answer != null && answer.wasNull()) {
        return "the fake returns null for " + call.request.shape() + ". Give it an answer.";
      }
    }
    if (!isWaiting() || scenario.has(Fault.NO_ANSWER)) {
      return null;
    }
    for (Call call : calls.open()) {
      if (!call.type.isStream()) {
        return "the fake never answers " + call.request.shape() + ". Give it an answer: the check"
            + " itself tries a call that has none.";
      }
    }
    return null;
  }

  private List<Step> lastSteps() {
    if (!reachedLimit && !calls.open().isEmpty()) {
      recorder.beginStep(Cause.END);
      calls.open().forEach(call -> recorder.addEffect(Act.LEAVE_OPEN, call.request));
    }
    List<Step> steps = recorder.stop();
    if (subscriber.isFull()) {
      // With no more demand, what else the form did depends on how far it works ahead.
      Step last = steps.get(steps.size() - 1);
      last.effects().clear();
      last.signals().removeIf(signal -> signal.act() != Act.EMIT);
    }
    return steps.subList(0, Math.min(steps.size(), limits.steps()));
  }

  private boolean isEndless() {
    return reachedLimit
        || calls.all().stream().map(Call::answer).anyMatch(any -> any != null && any.isEndless());
  }

  /** Ends what the form has left running, even if that is shielded or uncancellable. */
  private void cleanUp() {
    var unused = recorder.stop();
    subscriber.cancel();
    Kernel kernel = simulation.kernel;
    for (int round = 0;
        simulation.settleForCleanUp(timeline) && kernel.hasTasks() && round < CLEAN_UP_ROUNDS;
        round++) {
      kernel.cancelTasks();
      calls.add(recorder.takeNewCalls());
      List<Call> open = List.copyOf(calls.open());
      open.forEach(call -> call.end(new CancelledError()));
      if (round > 0 && open.isEmpty() && timeline.nextDue() != Timeline.NEVER) {
        timeline.moveTo(timeline.nextDue());
      }
    }
    calls.all().forEach(Call::cancelFake);
    watcher.forgetStandIns();
  }
}
