package dev.loopbridge.tour;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class TourTest {
  private final List<String> printed = new CopyOnWriteArrayList<>();
  private final Tour tour = new Tour(printed::add);

  @Test
  void sleepsOverlapAsTasksAndUnderGather() throws Exception {
    tour.threeSleeps();
    assertThat(output())
        .containsExactly(
            "in turn +a -a +b -b +c -c N ms",
            "as tasks +a +b +c -a -b -c N ms",
            "gather +a +b +c -a -b -c N ms");
    assertThat(millisOnLine(0)).isGreaterThanOrEqualTo(600);
    assertThat(millisOnLine(1)).isGreaterThanOrEqualTo(200);
    assertThat(millisOnLine(2)).isGreaterThanOrEqualTo(200);
  }

  @Test
  void timeoutCancelsTheJobUnlessItIsShielded() throws Exception {
    tour.timeouts();
    assertThat(output())
        .containsExactly(
            "waitFor(job) timed out after N ms",
            "the job is cancelled: true",
            "waitFor(shield(job)) timed out after N ms",
            "the job is cancelled: false",
            "its result: saved");
  }

  @Test
  void coroutineCombinesHttpAnswersWithASingle() throws Exception {
    tour.awaitingPublishers();
    assertThat(output())
        .containsExactly(
            "GET /users/7: ada",
            "GET /orders/ada and /credit/ada, at once: [3, 120]",
            "a Single: EUR",
            "the coroutine, as a Mono: ada has 3 orders and 120 EUR");
  }

  @Test
  void bothStreamsDeliverEveryTask() {
    tour.streamingTasks();
    // The tour runs on real time, so a busy machine may change the order.
    assertThat(output())
        .containsExactlyInAnyOrder(
            "Flux quick after N ms",
            "Flux middle after N ms",
            "Flux slow after N ms",
            "Observable quick after N ms",
            "Observable middle after N ms",
            "Observable slow after N ms");
  }

  @Test
  void disposeReachesTheInnermostSource() throws Exception {
    tour.disposing();
    assertThat(output())
        .containsExactly(
            "the innermost source has a subscriber; disposing",
            "the innermost source ended with: cancel",
            "the outer coroutine ran its finally block");
  }

  @Test
  void theCheckCatchesTheSlipAndPassesTheFix() {
    tour.checkingAMigration();
    assertThat(output())
        .endsWith(
            "When prices.find(\"kettle\") is empty, the chain completes empty, but the body fails with"
                + " NoSuchElementException.",
            "If that is intended or cannot happen: .except(\"prices.find\", EMPTY)",
            "the body, made to return null when find is empty:",
            "Both forms behave the same.");
  }

  /** What the tour printed, without its padding and its measured times. */
  private List<String> output() {
    return printed.stream()
        .map(line -> line.strip().replaceAll(" +", " ").replaceAll("\\d+ ms", "N ms"))
        .toList();
  }

  private int millisOnLine(int index) {
    return Integer.parseInt(printed.get(index).replaceAll(".* (\\d+) ms", "$1"));
  }
}
