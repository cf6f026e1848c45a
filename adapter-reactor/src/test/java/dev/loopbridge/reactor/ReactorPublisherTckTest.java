package dev.loopbridge.reactor;

import static dev.loopbridge.reactor.ReactorBridge.flux;
import static dev.loopbridge.reactor.ReactorBridge.mono;
import static dev.loopbridge.reactor.ReactorBridge.within;

import dev.loopbridge.Coroutine;
import dev.loopbridge.EventLoop;
import dev.loopbridge.Task;
import dev.loopbridge.contract.Journal;
import dev.loopbridge.tck.PublisherTck;
import dev.loopbridge.tck.Specimen;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.testng.annotations.AfterClass;
import org.testng.annotations.DataProvider;
import org.testng.annotations.Factory;
import reactor.core.publisher.Mono;

public class ReactorPublisherTckTest extends PublisherTck {
  // The calls of within() whose Monos are being verified.
  private static final Journal<Task<?>> CALLERS = new Journal<>();

  @Factory(dataProvider = "publishers")
  public ReactorPublisherTckTest(Specimen specimen) {
    super(new ReactorForms(), specimen);
  }

  @DataProvider
  public static Object[] publishers() {
    EventLoop shared = EventLoop.create();
    return new Specimen[] {
      Specimen.ofBody("mono(body)", body -> mono(body)),
      Specimen.ofBody("mono(loop, body)", body -> mono(shared, body)),
      Specimen.ofBody("the Mono that within() gives its operator", body -> givenByWithin(body)),
      Specimen.ofProducer("flux(body)", body -> flux(body)),
      Specimen.ofProducer("flux(loop, body)", body -> flux(shared, body)),
      Specimen.ofFuture("toMono", ReactorBridge::toMono),
      Specimen.ofWork("toFlux", ReactorBridge::toFlux),
      Specimen.ofWork("toFluxInOrder", ReactorBridge::toFluxInOrder)
    };
  }

  @AfterClass
  public void endTheCallsOfWithin() {
    CALLERS.entries().forEach(Task::cancel);
  }

  private static Mono<Integer> givenByWithin(Coroutine<Integer> body) {
    CompletableFuture<Mono<Integer>> given = new CompletableFuture<>();
    Function<Mono<Integer>, Mono<Integer>> handOver = attempt -> {
      given.complete(attempt);
      return Mono.never();
    };
    CALLERS.add(EventLoop.create().createTask(() -> within(handOver, body)));
    return given.join();
  }
}
