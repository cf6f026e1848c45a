package dev.loopbridge.spring;

import static dev.loopbridge.reactor.ReactorBridge.await;

import io.r2dbc.spi.ConnectionFactory;
import java.util.List;
import org.springframework.r2dbc.core.DatabaseClient;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** A table of one column, in the application's database. */
class Notes {
  private final DatabaseClient db;

  Notes(ConnectionFactory connections) {
    this.db = DatabaseClient.create(connections);
    db.sql("create table if not exists notes (note varchar(40))").then().block();
    clear();
  }

  Mono<Void> insert(String note) {
    return db.sql("insert into notes values ($1)").bind(0, note).then();
  }

  void write(String note) throws Exception {
    await(insert(note));
  }

  List<String> committed() {
    return all().collectList().block();
  }

  final void clear() {
    db.sql("delete from notes").then().block();
  }

  private Flux<String> all() {
    return db.sql("select note from notes order by note").mapValue(String.class).all();
  }
}
