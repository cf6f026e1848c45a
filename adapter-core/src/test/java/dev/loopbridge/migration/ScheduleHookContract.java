package dev.loopbridge.migration;

import static dev.loopbridge.Async.toThread;

import dev.loopbridge.EventLoop;
import dev.loopbridge.contract.Bridge;
import dev.loopbridge.contract.BridgeFixture;
import dev.loopbridge.contract.Form.BuilderForm;
import dev.loopbridge.contract.Nesting;
import dev.loopbridge.contract.OnEach;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.reactivestreams.Publisher;

/** That what a library's {@code onSchedule} hook carries, such as an agent's span, reaches all work. */
abstract class ScheduleHookContract extends BridgeFixture {
  private static final ThreadLocal<String> SPAN = new ThreadLocal<>();

  private final Idioms idioms;

  ScheduleHookContract(Bridge bridge, Idioms idioms) {
    super(bridge);
    this.idioms = idioms;
  }

  @BeforeEach
  final void carryTheSpan() {
    closeAfterTest(idioms.onSchedule(work -> {
      String span = SPAN.get();
      return () -> {
        String before = SPAN.get();
        SPAN.set(span);
        try {
          work.run();
        } finally {
          SPAN.set(before);
        }
      };
    }));
  }

  @OnEach(crossed = false)
  void bodiesTasksAndBlockingCallsHaveTheSpanOfTheThreadThatCreatedThem(
      BuilderForm builder, Nesting nesting) {
    ExecutorService pool = Executors.newSingleThreadExecutor();
    afterTest(pool::shutdown);
    Publisher<Integer> publisher = builder.of(() -> {
      log("body");
      SPAN.set("child");
      nesting.run(() -> log("task"));
      toThread(() -> log("toThread"));
      return toThread(pool, () -> log("executor"));
    });

    SPAN.set("parent");
    try {
      subscribe(publisher);
    } finally {
      SPAN.remove();
    }

    assertFinalTrace(
        "body: parent", "task: child", "toThread: child", "executor: child", "onComplete");
  }

  @Test
  void aTaskThatIsCreatedFromOutsideTheLoopHasItsCreatorsSpan() throws Exception {
    try (EventLoop loop = EventLoop.create()) {
      SPAN.set("outside");
      loop.runUntilComplete(loop.createTask(() -> log("task")));
    } finally {
      SPAN.remove();
    }

    trace.assertIs("task: outside");
  }

  private Integer log(String where) {
    trace.add(where + ": " + SPAN.get());
    return RESULT;
  }
}
