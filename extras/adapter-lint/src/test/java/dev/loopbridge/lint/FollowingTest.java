package dev.loopbridge.lint;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loopbridge.lint.Javac.Result;
import dev.loopbridge.lint.Javac.Source;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How far a suspending call is followed. */
class FollowingTest {
  private static final Source CALLER = new Source("Caller.java", """
      class Caller {
        void handle(reactor.core.publisher.Mono<String> work) {
          Callee.pause();
          work.then();
        }
      }
      """);
  private static final Source CALLEE = new Source("Callee.java", """
      class Callee {
        static void pause() {
          dev.loopbridge.Async.sleep(java.time.Duration.ZERO);
        }
      }
      """);

  @TempDir
  Path output;

  @ParameterizedTest
  @ValueSource(strings = {"bytodo", "byfile", "simple"})
  void intoAnotherFileInEitherOrder(String policy) {
    Javac javac = new Javac(output).with("-XDcompilePolicy=" + policy);

    assertThat(javac.compile(CALLER, CALLEE).places()).containsExactly("Caller.java:4 ERROR");
    assertThat(javac.compile(CALLEE, CALLER).places()).containsExactly("Caller.java:4 ERROR");
  }

  @Test
  void intoALaterClassOfTheSameFile() {
    Source both = new Source("Both.java", CALLER.text + CALLEE.text);

    assertThat(new Javac(output).compile(both).places()).containsExactly("Both.java:4 ERROR");
  }

  @Test
  void aLateFindingLeavesTheBuildIncompleteSoThatItRunsAgain() {
    assertThat(new Javac(output).compile(CALLER, CALLEE).succeeded()).isFalse();
    assertThat(output.resolve("Callee.class")).doesNotExist();
  }

  @Test
  void notIntoAClassFile(@TempDir Path library) {
    new Javac(library).compile(CALLEE);
    String classPath = library + File.pathSeparator + System.getProperty("java.class.path");

    assertThat(new Javac(output).with("-cp", classPath).compile(CALLER).messages())
        .isEmpty();
  }

  @Test
  void aBlockingCallIsNotReportedInAFileThatNeverSuspends() {
    Source legacy = new Source("Legacy.java", """
        class Legacy {
          static Object load() {
            return reactor.core.publisher.Mono.empty().block();
          }
        }
        """);
    Source user = new Source("User.java", """
        class User {
          Object loaded = dev.loopbridge.reactor.ReactorBridge.mono(() -> Legacy.load());
        }
        """);

    assertThat(new Javac(output).compile(user, legacy).messages()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"bytodo", "byfile", "simple"})
  void aDroppedPublisherIsFoundBehindAnInterfaceInAnyOrder(String policy) {
    Source user = new Source("User.java", """
        class User {
          Orders orders;
          Object placed = dev.loopbridge.reactor.ReactorBridge.mono(() -> orders.place());
        }
        """);
    Source orders = new Source("Orders.java", """
        interface Orders {
          void place();
          void neverCalled();
        }
        """);
    Source service = new Source("Service.java", """
        class Service implements Orders {
          reactor.core.publisher.Mono<String> work;
          public void place() { work.then(); audited().subscribe(); }
          public void neverCalled() { work.then(); }
          reactor.core.publisher.Mono<String> audited() { work.then(); return work; }
        }
        """);
    Javac javac = new Javac(output).with("-XDcompilePolicy=" + policy);

    for (Result result :
        List.of(javac.compile(user, orders, service), javac.compile(service, orders, user))) {
      assertThat(result.places())
          .containsExactly("Service.java:3 WARNING", "Service.java:5 WARNING");
      assertThat(result.messages().get(0).text()).endsWith("Pass it to await(...).");
      assertThat(result.messages().get(1).text()).contains("Chain it into the publisher");
    }
  }

  @Test
  void anUndeclaredFailureIsFoundInAnotherFileInEitherOrder() {
    Source service = new Source("Service.java", """
        class Service {
          @org.springframework.transaction.annotation.Transactional
          void place() { Reader.first(null); }
        }
        """);
    Source reader = new Source("Reader.java", """
        class Reader {
          static Object first(dev.loopbridge.AsyncIterator<?> items) { return items.next(); }
        }
        """);
    Javac javac = new Javac(output);

    assertThat(javac.compile(service, reader).places()).containsExactly("Service.java:3 WARNING");
    assertThat(javac.compile(reader, service).places()).containsExactly("Service.java:3 WARNING");
  }

  @Test
  void throughTenThousandCalls() {
    String chain = IntStream.range(0, 10_000)
        .mapToObj(i -> "static void m" + i + "() { m" + (i + 1) + "(); }")
        .collect(joining());
    Source callee = new Source(
        "Callee.java",
        "class Callee { static void pause() { m0(); }" + chain
            + " static void m10000() { dev.loopbridge.Async.sleep(null); } }");

    assertThat(new Javac(output).compile(CALLER, callee).places())
        .containsExactly("Caller.java:4 ERROR");
  }
}
