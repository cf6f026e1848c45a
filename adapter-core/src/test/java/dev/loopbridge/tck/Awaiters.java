package dev.loopbridge.tck;

import dev.loopbridge.EventLoop;
import dev.loopbridge.Task;
import dev.loopbridge.contract.Bridge;
import dev.loopbridge.contract.Form.AwaitForm;
import dev.loopbridge.contract.Trait;
import java.util.concurrent.CompletableFuture;
import org.reactivestreams.Subscriber;

/** Gets at a bridge's subscribers, by awaiting a source that only hands its subscriber over. */
public final class Awaiters implements AutoCloseable {
  /** A subscriber of ours, and the task that waits behind it. */
  record Awaiter(Subscriber<Integer> subscriber, Task<?> task) {}

  private final EventLoop loop = EventLoop.create();

  Awaiters() {
    loop.setExceptionHandler(signalledByTheTck -> {});
  }

  /** Returns, as a TestNG data provider does, the forms that subscribe to a publisher directly. */
  public static Object[][] formsOf(Bridge bridge) {
    return bridge.all(AwaitForm.class).stream()
        .filter(form -> form.is(Trait.BACKPRESSURE))
        .map(form -> new Object[] {form.name(), form})
        .toArray(Object[][]::new);
  }

  @SuppressWarnings("unchecked") // It only takes items.
  Awaiter start(AwaitForm form) {
    CompletableFuture<Subscriber<Integer>> subscriber = new CompletableFuture<>();
    Task<?> task =
        loop.createTask(() -> form.await(ours -> subscriber.complete((Subscriber<Integer>) ours)));
    return new Awaiter(subscriber.join(), task);
  }

  @Override
  public void close() {
    loop.close();
  }
}
