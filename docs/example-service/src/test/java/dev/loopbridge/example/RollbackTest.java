package dev.loopbridge.example;

import static dev.loopbridge.example.TransactionWatcher.Ending.ROLLBACK;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loopbridge.example.Customer.Response;
import java.net.Socket;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;

/** An order that fails, after some of its rows were written, leaves none of them behind. */
class RollbackTest extends ServiceFixture {
  private List<Long> rowsBefore;

  @BeforeEach
  void countRows() {
    rowsBefore = rows();
  }

  @EveryForm
  void anExceptionRollsBack(String form) throws Exception {
    Response response = alice.post(form + "/orders", """
        [{"sku":"mug","quantity":1},{"sku":"anvil","quantity":1}]""");

    assertThat(response.problem()).isEqualTo("404 Pricing answered: no anvil");
    assertThat(pricing.calls.matching(call -> call.isTo("/prices/anvil"))).hasSize(1);
    assertRolledBack();
  }

  @EveryForm
  void aChildTaskThatFailsAfterTheLastStatementRollsBack(String form) throws Exception {
    pricing.hold("/reservations/.*");
    var response = alice.startPost(form + "/orders", """
        [{"sku":"mug","quantity":101}]""");

    log.lines.await(line -> line.startsWith("Priced"));
    pricing.release();

    assertThat(response.get().problem()).isEqualTo("409 Pricing answered: too little mug");
    assertRolledBack();
  }

  @EveryForm
  void aDisconnectBetweenTwoStatementsRollsBack(String form) throws Exception {
    pricing.hold("/prices/tea");
    try (Socket client = alice.dial("POST", form + "/orders", TWO_MUGS_AND_TEA)) {
      pricing.calls.await(call -> call.isTo("/prices/tea"));
    }

    assertRolledBack();
  }

  @EveryForm
  void aDisconnectWhileOnlyChildTasksAreLeftRollsBack(String form) throws Exception {
    pricing.hold("/reservations/.*");
    try (Socket client = alice.dial("POST", form + "/orders", TWO_MUGS_AND_TEA)) {
      log.lines.await(line -> line.startsWith("Priced"));
    }

    assertRolledBack();
  }

  private void assertRolledBack() throws InterruptedException {
    assertThat(transactions.endings.awaitFirst()).isEqualTo(ROLLBACK);
    assertThat(rows()).isEqualTo(rowsBefore);
  }

  private List<Long> rows() {
    return List.of(count("orders"), count("order_lines"));
  }
}
