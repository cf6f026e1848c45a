package dev.loopbridge.lint;

import java.util.List;

/** Looks for one kind of fault. */
interface Rule {
  void check(Outline outline, Findings findings);

  static List<Rule> all(Program program) {
    return List.of(
        new DroppedPublisher(program),
        new DroppedStage(program),
        new BlockingCall(program),
        new MisplacedSuspension(),
        new SuspensionUnderLock(program),
        new SwallowedCancel(program),
        new UnclosedIterator(program),
        new UnprotectedCleanUp(),
        new MissingRollback(program),
        new SuspensionInSpringCallback(program),
        new UndeclaredFailure(program),
        new SuspensionInForeignFunction(program),
        new NestedBuffer(program),
        new BufferInBody(program));
  }
}
