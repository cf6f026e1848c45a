package dev.loopbridge.example;

import static dev.loopbridge.reactor.ReactorBridge.await;
import static dev.loopbridge.reactor.ReactorBridge.awaitList;
import static dev.loopbridge.reactor.ReactorBridge.forEach;
import static dev.loopbridge.reactor.ReactorBridge.mono;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.transaction.reactive.TransactionalOperator;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** What docs/spring.md says of writing while a transaction has unread rows. */
class UnreadRowsTest extends ServiceFixture {
  private static final int ROWS = 2000;
  private static final Duration STUCK = Duration.ofSeconds(2);

  @Autowired
  TransactionalOperator tx;

  @BeforeEach
  void createTable() {
    db.sql("create table if not exists archive (id integer)").then().block();
    db.sql("delete from archive").then().block();
  }

  @Test
  void rowsThatAreReadFirstCanEachBeWritten() {
    Mono<Void> work = mono(() -> {
      for (int id : awaitList(expiredIds())) { // Not forEach or iterate.
        await(archive(id));
      }
    });

    tx.transactional(work).block();

    assertThat(count("archive")).isEqualTo(ROWS);
  }

  @Test
  @EnabledIfEnvironmentVariable(named = "SPRING_R2DBC_URL", matches = ".*postgresql.*")
  void onPostgresTheFirstWriteWaitsForTheUnreadRowsInEitherStyle() {
    Mono<Void> body = mono(() -> forEach(expiredIds(), id -> await(archive(id).timeout(STUCK))));
    Mono<Void> chain = expiredIds().concatMap(id -> archive(id).timeout(STUCK)).then();

    for (Mono<Void> work : List.of(body, chain)) {
      assertThatThrownBy(tx.transactional(work)::block).hasCauseInstanceOf(TimeoutException.class);
    }
    assertThat(count("archive")).isZero();
  }

  private Flux<Integer> expiredIds() {
    return db.sql("select * from generate_series(1, " + ROWS + ")")
        .map(row -> row.get(0, Number.class).intValue())
        .all();
  }

  private Mono<Void> archive(int id) {
    return db.sql("insert into archive values ($1)").bind(0, id).then();
  }
}
