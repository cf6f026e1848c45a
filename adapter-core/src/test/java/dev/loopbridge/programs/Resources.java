package dev.loopbridge.programs;

import dev.loopbridge.Coroutine;
import dev.loopbridge.programs.TimedSource.Manner;
import java.util.List;
import java.util.function.Function;
import org.reactivestreams.Publisher;

/** {@code using}, which must release each resource once, with or without a discard hook. */
final class Resources {
  static final List<Kind> KINDS = List.of(
      new Kind("using", 1, 5, Resources::using),
      new Kind("usingBuilder", 2, 2, Resources::usingBuilder));

  private Resources() {}

  private static void using(Frame frame, Node node) throws Exception {
    frame.receive(frame
        .run()
        .calls
        .using()
        .call()
        .run(
            // No cancel reaches it.
            Sources.single(frame.behind(() -> true), node, () -> resource(frame, node)),
            resource -> frame.produce(node.child(0)),
            release(frame, node)));
  }

  private static void usingBuilder(Frame frame, Node node) throws Exception {
    Frame own = frame.inNewScope();
    Coroutine<Integer> acquire = () -> {
      try {
        own.run(node.child(1));
        return resource(own, node);
      } finally {
        own.canceller().allow();
      }
    };
    frame.receive(frame
        .run()
        .dialect
        .usingBuilder(acquire, resource -> frame.produce(node.child(0)), release(frame, node)));
  }

  private static Integer resource(Frame frame, Node node) {
    return frame.books().open("the resource of " + node.label());
  }

  /** A release has happened once its source gets as far as its item. It may fail after that. */
  private static Function<Integer, Publisher<Integer>> release(Frame frame, Node node) {
    Manner manner = List.of(Manner.AT_ONCE, Manner.ON_TIME, Manner.FAILING).get(node.choice(3));
    Frame apart = frame.behind(() -> true);
    return resource -> new TimedSource(apart, node, manner, 1, () -> {
      frame.books().close(resource, "released");
      return frame.books().open("the item of a release", true);
    });
  }
}
