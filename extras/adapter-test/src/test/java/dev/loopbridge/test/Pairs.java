package dev.loopbridge.test;

import static dev.loopbridge.Async.dumpTasks;
import static dev.loopbridge.test.MigrationCheck.compare;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.List;
import java.util.regex.Pattern;
import org.reactivestreams.Publisher;

/**
 * The base of the tests that give the check a chain and a body. Each verdict is asked for {@code
 * -Dcheck.runs} times, and must come in the same words.
 */
abstract class Pairs {
  static final List<String> SKUS = List.of("kettle", "mug", "anvil");

  private static final Pattern REMEDY = Pattern.compile("\\.except\\(\"(.+)\", (\\w+)\\)");

  interface OnShop<T> {
    Publisher<T> apply(Shop shop) throws Exception;
  }

  /** Compares two forms, each with a new fake shop for each run. */
  static <T> MigrationCheck onShop(OnShop<T> chain, OnShop<T> body) {
    return compare(
        probe -> chain.apply(probe.watch(Shop.class, new FakeShop())),
        probe -> body.apply(probe.watch(Shop.class, new FakeShop())));
  }

  /** Returns how often a verdict is asked for in an ordinary build. */
  int usualRuns() {
    return 1;
  }

  private int runs() {
    return Integer.getInteger("check.runs", usualRuns());
  }

  final void right(MigrationCheck check) {
    for (int run = 0; run < runs(); run++) {
      check.assertSame();
      assertNothingIsLeft();
    }
  }

  /** Expects a report that starts with {@code sentence}, and a pass with the report's own excepts. */
  final String wrong(MigrationCheck check, String sentence) {
    String report = assertThrows(AssertionError.class, check::assertSame).getMessage();
    assertThat(report.lines().findFirst()).hasValue(sentence);
    for (int run = 1; run < runs(); run++) {
      assertThatThrownBy(check::assertSame).isInstanceOf(AssertionError.class).hasMessage(report);
    }
    assertNothingIsLeft();
    if (!report.startsWith("With no fault")) {
      REMEDY
          .matcher(report)
          .results()
          .forEach(remedy -> check.except(remedy.group(1), Fault.valueOf(remedy.group(2))));
      check.assertSame();
    }
    return report;
  }

  static void refused(MigrationCheck check, String... words) {
    assertThatThrownBy(check::assertSame)
        .isInstanceOf(IllegalStateException.class)
        .hasMessageContainingAll(words);
    assertNothingIsLeft();
  }

  static void assertNothingIsLeft() {
    assertThat(dumpTasks()).startsWith("No live tasks");
  }
}
