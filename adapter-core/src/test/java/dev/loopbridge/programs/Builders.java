package dev.loopbridge.programs;

import dev.loopbridge.Async;
import dev.loopbridge.Awaitable;
import dev.loopbridge.CancelledError;
import dev.loopbridge.Coroutine;
import dev.loopbridge.Output;
import dev.loopbridge.programs.Canceller.Sort;
import dev.loopbridge.programs.Dialect.Operator;
import java.util.ArrayList;
import java.util.List;
import org.reactivestreams.Publisher;

/** Bodies that own their work: on the caller's thread, or on a loop of their own. */
final class Builders {
  static final List<Kind> KINDS = List.of(
      new Kind("scope", 1, 4, (frame, node) -> inline(frame, node, Async::scope)),
      new Kind(
          "awaitBuilder",
          1,
          3,
          (frame, node) -> inline(frame, node, frame.run().dialect::awaitBuilder)),
      new Kind("within", 1, 4, Builders::within),
      new Kind("awaitBehindOperators", 1, 3, Builders::awaitBehindOperators),
      new Kind("toFutureBehindOperators", 2, 2, Builders::toFutureBehindOperators),
      new Kind("iterateBehindOperators", 2, 2, Builders::iterateBehindOperators),
      new Kind("merge", 3, 1, Builders::merge));

  private interface Call {
    Integer with(Coroutine<Integer> body) throws Exception;
  }

  private Builders() {}

  private static void inline(Frame frame, Node node, Call call) throws Exception {
    Frame caller = frame.inNewTask();
    List<Frame> attempts = new ArrayList<>();
    try {
      frame.receive(call.with(() -> {
        Frame own = caller.inNewScope();
        attempts.add(own);
        return own.produceAsBody(node.child(0));
      }));
    } finally {
      attempts.forEach(frame.run()::checkEnded);
    }
  }

  private static void within(Frame frame, Node node) throws Exception {
    Dialect dialect = frame.run().dialect;
    Operator operator = node.choice(Operator.values());
    Frame inner = frame.in(Sort.OWNER);
    if (operator == Operator.RACES_TWO) {
      inner.canceller().allow();
    }
    inline(
        inner,
        node,
        body ->
            dialect.within(operator, error -> frame.books().closeFailures(error, "retried"), body));
  }

  /** Only its subscriber cancels such a body. */
  private static Frame onOwnLoop(Frame frame) {
    return frame.behind(() -> true).inNewScope();
  }

  private static Runnable expectCancel(Frame own) {
    return () -> own.canceller().expectFrom(own.run().now());
  }

  private static Publisher<Integer> value(Frame frame, Node body) {
    Frame own = onOwnLoop(frame);
    return frame
        .run()
        .dialect
        .valueBehindOperators(
            () -> own.produceAsBody(body), own.canceller()::allow, expectCancel(own));
  }

  private static void awaitBehindOperators(Frame frame, Node node) throws Exception {
    frame.receive(frame.step(node, () -> frame.run().calls.await(value(frame, node.child(0)))));
  }

  private static void toFutureBehindOperators(Frame frame, Node node) throws Exception {
    Sources.toFuture(frame, node, value(frame, node.child(0)), node.child(1));
  }

  private static void iterateBehindOperators(Frame frame, Node node) throws Exception {
    Frame own = onOwnLoop(frame);
    Publisher<Integer> items = frame
        .run()
        .dialect
        .itemsBehindOperators(
            out -> {
              try {
                emitTwo(own, node, out);
              } finally {
                own.canceller().allow();
              }
            },
            own.canceller()::allow,
            expectCancel(own));
    Sources.read(frame, node, items, node.child(1));
  }

  /** Reads {@code toFlux} or {@code toFlowable} of two coroutines. */
  private static void merge(Frame frame, Node node) throws Exception {
    Frame own = onOwnLoop(frame);
    own.canceller().allow();
    List<Awaitable<Integer>> work = List.of(
        () -> own.inNewTask().produce(node.child(0)), () -> own.inNewTask().produce(node.child(1)));
    Sources.read(frame, node, frame.run().calls.merge().of(work), node.child(2));
  }

  /** Emits an item before the node's first child and one after. Half also fail when cancelled. */
  static void emitTwo(Frame own, Node node, Output<Integer> out) throws Exception {
    try {
      out.emit(own.item("the first item of " + node.label()));
      out.emit(own.produce(node.child(0)));
    } catch (CancelledError cancel) {
      if (node.choice(2) == 0) {
        throw cancel;
      }
      own.books().closeFailures(cancel, "replaced in a producer");
      Basics.fail(own, node);
    }
  }
}
