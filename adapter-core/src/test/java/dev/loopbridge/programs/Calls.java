package dev.loopbridge.programs;

import dev.loopbridge.AsyncIterator;
import dev.loopbridge.contract.Bridge;
import dev.loopbridge.contract.Form;
import dev.loopbridge.contract.Form.AwaitForm;
import dev.loopbridge.contract.Form.CollectionForm;
import dev.loopbridge.contract.Form.FutureForm;
import dev.loopbridge.contract.Form.IteratorForm;
import dev.loopbridge.contract.Form.UsingForm;
import java.util.List;
import java.util.function.Consumer;
import org.reactivestreams.Publisher;

/** The forms of one bridge that the programs call. */
record Calls(
    AwaitForm awaitLast,
    FutureForm toFuture,
    IteratorForm iterate,
    UsingForm using,
    CollectionForm merge) {
  static Calls of(Bridge bridge) {
    return new Calls(
        named(bridge.all(AwaitForm.class), "awaitLast"),
        named(bridge.all(FutureForm.class), "toFuture"),
        named(bridge.all(IteratorForm.class), "onDiscard"),
        named(bridge.all(UsingForm.class), "using"),
        named(bridge.all(CollectionForm.class), "toFl"));
  }

  private static <F extends Form> F named(List<F> forms, String part) {
    return forms.stream().filter(form -> form.name().contains(part)).findFirst().orElseThrow();
  }

  Integer await(Publisher<Integer> source) throws Exception {
    return awaitLast.await(source).get(0);
  }

  AsyncIterator<Integer> iterate(Publisher<Integer> source, Consumer<Integer> onDiscard) {
    return iterate.call().apply(source, onDiscard);
  }
}
