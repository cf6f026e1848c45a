package example;

import static dev.loopbridge.Async.await;
import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.run;
import static dev.loopbridge.Async.toThread;
import static dev.loopbridge.rxjava.RxBridge.await;
import static dev.loopbridge.rxjava.RxBridge.awaitList;
import static dev.loopbridge.rxjava.RxBridge.flowable;
import static dev.loopbridge.rxjava.RxBridge.forEach;
import static dev.loopbridge.rxjava.RxBridge.single;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.core.Observable;
import io.reactivex.rxjava3.core.Single;
import java.util.List;
import java.util.stream.Stream;

public final class Main {
  private Main() {}

  public static void main(String[] args) throws Exception {
    List<String> strays = Stream.of(
            "io/micrometer/context/ContextRegistry", "reactor/core/publisher/Mono")
        .filter(name -> ClassLoader.getSystemResource(name + ".class") != null)
        .toList();

    Single<String> user = Single.just("ada").delay(1, MILLISECONDS);
    Single<String> greeting =
        single(() -> toThread(() -> "hello ") + await(createTask(() -> await(user))));
    Flowable<Integer> doubled =
        flowable(out -> forEach(Observable.range(1, 3), item -> out.emit(item * 2)));

    List<Object> seen = List.of(strays, greeting.blockingGet(), run(() -> awaitList(doubled)));
    if (!seen.equals(List.of(List.of(), "hello ada", List.of(2, 4, 6)))) {
      throw new AssertionError(seen);
    }
  }
}
