package dev.loopbridge.behaviour;

import static dev.loopbridge.Async.asCompleted;
import static dev.loopbridge.Async.await;
import static dev.loopbridge.Async.createDaemonTask;
import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.Async.ensureFuture;
import static dev.loopbridge.Async.gather;
import static dev.loopbridge.Async.mapConcurrent;
import static dev.loopbridge.Async.race;
import static dev.loopbridge.Async.run;
import static dev.loopbridge.Async.runTaskGroup;
import static dev.loopbridge.Async.shield;
import static dev.loopbridge.Async.taskGroup;
import static dev.loopbridge.Async.toThread;
import static dev.loopbridge.Async.zip;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import dev.loopbridge.Async;
import dev.loopbridge.Coroutine;
import dev.loopbridge.EventLoop;
import io.micrometer.context.ContextRegistry;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** ThreadLocals that are registered with Micrometer's context-propagation. */
class MicrometerTest extends CoreFixture {
  private static final ThreadLocal<String> USER = new ThreadLocal<>();
  private static final ThreadLocal<String> UNREGISTERED = new ThreadLocal<>();

  @BeforeEach
  void register() {
    ContextRegistry.getInstance().registerThreadLocalAccessor("user", USER);
    afterTest(() -> ContextRegistry.getInstance().removeThreadLocalAccessor("user"));
  }

  @Test
  void everyWayOfStartingWorkPassesThemOn() throws Exception {
    Coroutine<String> user = USER::get;
    USER.set("ada");

    virtually(() -> {
      trace.add(await(createTask(user)));
      trace.add(await(ensureFuture(user)));
      trace.add(await(gather(user)).get(0));
      trace.add(await(shield(user)));
      trace.add(asCompleted(List.of(user)).next().result());
      trace.add(taskGroup(group -> group.createTask(user)).result());
      trace.add(zip(user, user, (first, second) -> second));
      trace.add(race(user));
      trace.add(mapConcurrent(List.of(1), 1, item -> USER.get()).get(0));
      trace.add(Async.<String>generate(out -> out.emit(USER.get())).next());
      trace.add(toThread(USER::get));
      await(createDaemonTask(() -> trace.add(USER.get())));
    });
    trace.add(newLoop().runUntilComplete(user));

    assertThat(trace.entries()).hasSize(13).containsOnly("ada");
  }

  @Test
  void aChangeStaysInTheTaskThatMadeIt() throws Exception {
    USER.set("caller");

    virtually(() -> {
      USER.set("main");
      await(createTask(() -> USER.set("child")));
      toThread(() -> {
        USER.remove();
        return RESULT;
      });

      assertEquals("main", USER.get());
    });

    assertEquals("caller", USER.get());
  }

  @Test
  void aGroupsChildHasThoseOfTheTaskThatAddedIt() throws Exception {
    virtually(() -> runTaskGroup(group -> {
      USER.set("main");
      group.createTask(() -> {
        USER.set("child");
        group.createTask(() -> trace.add(USER.get()));
      });
    }));

    trace.assertIs("child");
  }

  @Test
  void aTaskOfTheLoopItselfAndACallbackHaveNone() throws Exception {
    USER.set("ada");

    virtually(() -> {
      EventLoop loop = EventLoop.current();

      assertNull(await(loop.createTask(USER::get)));
      assertNull(await(CompletableFuture.supplyAsync(USER::get, loop)));
    });
  }

  @Test
  void aThreadLocalThatIsNotRegisteredIsNotPassedOn() throws Exception {
    UNREGISTERED.set("caller");

    assertNull(run(() -> await(createTask(UNREGISTERED::get))));
  }
}
