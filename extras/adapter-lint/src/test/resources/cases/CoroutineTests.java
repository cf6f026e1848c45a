import static dev.loopbridge.Async.*;
import static dev.loopbridge.reactor.ReactorBridge.*;
import static dev.loopbridge.rxjava.RxBridge.*;
import static dev.loopbridge.test.MigrationCheck.assertSameBehaviour;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.loopbridge.test.*;
import org.junit.jupiter.api.*;
import org.junit.jupiter.params.ParameterizedTest;
import reactor.core.publisher.*;

class CoroutineTests extends Shop {
  @Test
  @CoroutineTest(virtualTime = true)
  void annotatedMethod() {
    repo.save("a"); // error: save()
  }

  @CoroutineTest
  class AnnotatedClass {
    @BeforeEach
    void setUp() {
      repo.save("a"); // error: save()
    }

    @AfterEach
    void tearDown() {
      rx.save("a").blockingAwait(); // error: blockingAwait()
    }

    @ParameterizedTest
    void parameterized() {
      repo.find("a").block(); // error: block()
    }

    @Nested
    class Inner {
      @RepeatedTest(2)
      void repeated() {
        client.send("a"); // warning: Nothing waits
      }
    }
  }

  @CoroutineTest
  private abstract class Base {}

  class SubclassOfAnAnnotatedClass extends Base {
    @Test
    void test() {
      repo.save("a"); // error: save()
    }
  }

  @Test
  @CoroutineTest
  void formThatSuspends() {
    assertSameBehaviour(
        probe -> repo.find("a"),
        probe -> Mono.just(await(repo.find("a")))); // error: In a form, return a builder
  }

  void otherFunctionsOfTheCheck(MigrationCheck check) {
    Form<String> stored = probe -> Mono.just(pause("a")); // error: MigrationCheck
    check.comparing(String.class, this::pause); // error: MigrationCheck
  }

  private String pause(String id) {
    sleep(SECOND);
    return id;
  }

  @Test
  @CoroutineTest
  void testThatAwaits() throws Exception {
    await(repo.save("a"));
    assertThrows(IllegalStateException.class, () -> await(repo.find("a")));
  }

  @Test
  void ordinaryTestBesideIt() {
    repo.find("a").block();
  }

  @CoroutineTest
  class MembersThatAreNotCoroutines {
    @BeforeAll
    void once() {
      repo.save("a").block();
    }

    String helperThatNoTestCalls() {
      return repo.find("a").block();
    }

    static class Separate {
      @Test
      void test() {
        Mono.empty().block();
      }
    }
  }

  @Test
  @CoroutineTest
  void formThatReturnsABuilder() {
    assertSameBehaviour(probe -> repo.find("a"), probe -> mono(() -> pause("a")));
  }

  @Test
  @CoroutineTest
  void formsAreNotPartOfTheTestsCoroutine() {
    assertSameBehaviour(probe -> Mono.just(repo.find("a").block()), probe -> {
      repo.save("a");
      return repo.find("a");
    });
  }
}
