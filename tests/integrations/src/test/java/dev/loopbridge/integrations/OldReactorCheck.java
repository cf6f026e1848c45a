package dev.loopbridge.integrations;

import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.run;
import static dev.loopbridge.Async.toThread;
import static dev.loopbridge.reactor.ReactorBridge.await;
import static dev.loopbridge.reactor.ReactorBridge.awaitList;
import static dev.loopbridge.reactor.ReactorBridge.flux;
import static dev.loopbridge.reactor.ReactorBridge.mono;
import static dev.loopbridge.reactor.ReactorBridge.within;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loopbridge.rxjava.RxBridge;
import io.micrometer.context.ContextRegistry;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.util.context.Context;

/** Reactor 3.4 knows nothing of context-propagation. {@code .ci/run} fetches it for this check. */
class OldReactorCheck {
  @Test
  void registeredThreadLocalsFollowTheContextOnAReactorThatHasNoAccessor(@TempDir Path directory)
      throws Exception {
    String output = new Jvm(directory)
        .onClassPath("adapter-core", "adapter-reactor", "reactive-streams", "context-propagation")
        .onClassPath("adapter-rxjava", "rxjava")
        .withJar(System.getProperty("old.reactor.jar"))
        .run(Program.class);

    assertThat(output)
        .contains(
            "Has an accessor: false",
            "Before: [1, 2]",
            "Users: [ada, ada, ada, eve, bob, bob]",
            "Items: [ada]",
            "Failure: no stock",
            "Run: [1, 2]",
            "RxJava: joe");
  }

  static final class Program {
    private static final ThreadLocal<String> USER = new ThreadLocal<>();

    private Program() {}

    public static void main(String[] arguments) throws Exception {
      String accessor = "reactor/util/context/ReactorContextAccessor.class";
      System.out.println("Has an accessor: " + (ClassLoader.getSystemResource(accessor) != null));
      Flux<Integer> numbers = Flux.range(1, 2).delayElements(Duration.ofMillis(1));
      System.out.println("Before: " + mono(() -> awaitList(numbers)).block());

      ContextRegistry.getInstance().registerThreadLocalAccessor("user", USER);
      Context ada = Context.of("user", "ada");
      System.out.println("Users: " + mono(Program::users).contextWrite(ada).block());
      Flux<String> items = flux(out -> out.emit(USER.get()));
      System.out.println("Items: " + items.contextWrite(ada).collectList().block());
      Mono<String> failing = mono(() -> await(Mono.<String>error(new IOException("no stock"))));
      System.out.println("Failure: "
          + failing.onErrorResume(error -> Mono.just(error.getMessage())).block());
      System.out.println("Run: " + run(() -> awaitList(numbers)));
      USER.set("joe");
      System.out.println("RxJava: " + RxBridge.single(() -> USER.get()).blockingGet());
    }

    private static List<String> users() throws Exception {
      String own = USER.get();
      String ofTask = createTask(() -> USER.get()).await();
      String ofThread = toThread(() -> USER.get());
      String inside =
          within(body -> body.contextWrite(Context.of("user", "eve")), () -> USER.get());
      USER.set("bob");
      String ofSource = await(Mono.deferContextual(context -> Mono.just(context.get("user"))));
      return List.of(own, ofTask, ofThread, inside, ofSource, await(mono(() -> USER.get())));
    }
  }
}
