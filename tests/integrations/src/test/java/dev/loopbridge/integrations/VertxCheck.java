package dev.loopbridge.integrations;

import static dev.loopbridge.Async.sleep;
import static dev.loopbridge.integrations.Jvm.REACTOR_BRIDGE;
import static dev.loopbridge.reactor.ReactorBridge.mono;
import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.Context;
import io.vertx.core.Vertx;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import reactor.blockhound.BlockHound;

/** An agent is slow to start, so this runs in {@code .ci/run}. */
class VertxCheck {

  @Test
  void aBodyBelongsToItsContextOnTheModulePath(@TempDir Path directory) throws Exception {
    String output = new Jvm(directory)
        .onModulePath(REACTOR_BRIDGE)
        .onModulePath("vertx-core", "vertx-core-logging")
        .withNettyOnModulePath()
        .onModulePath("jackson-core")
        .run(Program.class);

    assertThat(output).contains("Vert.x is a module: true", "On its context: true");
  }

  @Test
  void blockHoundLetsAContextWaitForItsBody(@TempDir Path directory) throws Exception {
    String output = new Jvm(directory)
        .onClassPathAllBut("context-propagation") // Its own start-up reads files.
        .with("-XX:+AllowRedefinitionToAddDeleteMethods", "-Djdk.attach.allowAttachSelf=true")
        .run(UnderBlockHound.class);

    assertThat(output).contains("On its context: true").doesNotContain("Blocking call");
  }

  static final class UnderBlockHound {
    private UnderBlockHound() {}

    public static void main(String[] arguments) {
      BlockHound.install(builder -> builder.nonBlockingThreadPredicate(
          others -> others.or(thread -> thread.getName().contains("eventloop"))));
      Program.main(arguments);
    }
  }

  static final class Program {
    private Program() {}

    public static void main(String[] arguments) {
      Vertx vertx = Vertx.vertx();
      Context context = vertx.getOrCreateContext();
      CompletableFuture<Boolean> onItsContext = new CompletableFuture<>();
      context.exceptionHandler(onItsContext::completeExceptionally);
      try {
        context.runOnContext(any -> mono(() -> {
              sleep(Duration.ofMillis(1));
              return Vertx.currentContext() == context;
            })
            .subscribe(onItsContext::complete, onItsContext::completeExceptionally));

        System.out.println("On its context: " + onItsContext.join());
        System.out.println("Vert.x is a module: " + Vertx.class.getModule().isNamed());
      } finally {
        vertx.close().await();
      }
    }
  }
}
