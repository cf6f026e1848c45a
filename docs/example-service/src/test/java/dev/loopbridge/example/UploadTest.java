package dev.loopbridge.example;

import static dev.loopbridge.example.TransactionWatcher.Ending.ROLLBACK;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loopbridge.example.Customer.Response;
import dev.loopbridge.example.orders.StallingStore;
import java.net.Socket;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.springframework.beans.factory.annotation.Autowired;

/** An upload is stored whole or not at all, and its pooled buffers are released either way. */
class UploadTest extends ServiceFixture {
  private static final int ABORTS = 10;

  @Autowired
  StallingStore store;

  private long id;
  private NettyLeaks leaks;

  @BeforeEach
  void placeAnOrder() {
    id = alice.post("/reactor/orders", TWO_MUGS_AND_TEA).id();
    leaks = new NettyLeaks();
  }

  @AfterEach
  void stopLookingForLeaks() {
    leaks.close();
  }

  @EveryForm
  void anUploadOfManyBuffersReplacesTheLastOne(String form) {
    String content = IntStream.range(0, 30_000).mapToObj(i -> i + ",").collect(joining());
    alice.post(attachment(form), "an earlier attachment");

    Response response = alice.post(attachment(form), content);

    assertThat(response).isEqualTo(new Response(200, String.valueOf(content.length())));
    assertThat(stored()).isEqualTo(content);
    assertThat(count("attachment_parts where order_id = " + id)).isGreaterThan(1);
    assertThat(leaks.reports()).isEmpty();
  }

  @EveryForm
  void uploadsThatTheClientAbortsLeakNothingAndRaiseNoAlarm(String form) throws Exception {
    alice.post(attachment(form), "an earlier attachment");

    for (int aborted = 1; aborted <= ABORTS; aborted++) {
      Future<Void> stalled = store.stallNextPart();
      try (Socket client = alice.dial("POST", attachment(form), "x".repeat(40_000), 250_000)) {
        stalled.get();
      }
      transactions.endings.await(aborted, ROLLBACK::equals);
    }

    assertThat(stored()).isEqualTo("an earlier attachment");
    assertThat(leaks.reports()).isEmpty();
    assertThat(log.lines.matching(line -> line.message().contains("onErrorDropped")))
        .isEmpty();
  }

  @EveryForm
  void uploadsThatTheServiceAbortsLeakNothing(String form) {
    for (int aborted = 1; aborted <= ABORTS; aborted++) {
      assertThat(alice.post(attachment(form), "x".repeat(400_000)).problem())
          .isEqualTo("413 An attachment holds at most 262144 bytes");
    }

    assertThat(stored()).isEmpty();
    assertThat(leaks.reports()).isEmpty();
  }

  private String attachment(String form) {
    return form + "/orders/" + id + "/attachment";
  }

  private String stored() {
    return db.sql("select content from attachment_parts where order_id = $1 order by first_byte")
        .bind(0, id)
        .map(row -> new String(row.get(0, byte[].class), UTF_8))
        .all()
        .collect(joining())
        .block();
  }
}
