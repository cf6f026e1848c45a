package dev.loopbridge.example.orders;

import static java.util.Objects.requireNonNull;

import io.r2dbc.spi.Readable;
import java.util.List;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Repository;
import reactor.core.publisher.Mono;

/** The service's SQL, which H2 and PostgreSQL both understand. */
@Repository
class OrderStore {
  private final DatabaseClient db;

  OrderStore(DatabaseClient db) {
    this.db = db;
  }

  Mono<Product> findProduct(String sku) {
    return db.sql("select name, grams from products where sku = $1")
        .bind(0, sku)
        .map(row -> new Product(sku, column(row, 0, String.class), column(row, 1, Integer.class)))
        .one();
  }

  Mono<Order> findOrder(long id, String customer) {
    return db.sql("select total_cents from orders where id = $1 and customer = $2")
        .bind(0, id)
        .bind(1, customer)
        .map(row -> new Order(id, customer, column(row, 0, Long.class)))
        .one();
  }

  /** Inserts an order that has no lines yet. */
  Mono<Order> open(String customer) {
    return db.sql("insert into orders (customer, total_cents) values ($1, 0)")
        .bind(0, customer)
        .filter(statement -> statement.returnGeneratedValues("id"))
        .map(row -> new Order(column(row, 0, Long.class), customer, 0))
        .one();
  }

  Mono<Void> addLine(Order order, Item item, long cents) {
    return execute(
        "insert into order_lines values ($1, $2, $3, $4)",
        order.id(),
        item.sku(),
        item.quantity(),
        cents);
  }

  Mono<Void> saveTotal(Order order) {
    return execute(
        "update orders set total_cents = $1 where id = $2", order.totalCents(), order.id());
  }

  Mono<Void> clearAttachment(Order order) {
    return execute("delete from attachment_parts where order_id = $1", order.id());
  }

  Mono<Void> addAttachmentPart(Order order, long start, byte[] part) {
    return execute("insert into attachment_parts values ($1, $2, $3)", order.id(), start, part);
  }

  /** Emits false if another request has deleted the order first. */
  Mono<Boolean> delete(Order order) {
    return clearAttachment(order)
        .then(execute("delete from order_lines where order_id = $1", order.id()))
        .then(db.sql("delete from orders where id = $1")
            .bind(0, order.id())
            .fetch()
            .rowsUpdated())
        .map(rows -> rows > 0);
  }

  private Mono<Void> execute(String sql, Object... values) {
    return db.sql(sql).bindValues(List.of(values)).then();
  }

  private static <T> T column(Readable row, int index, Class<T> type) {
    return requireNonNull(row.get(index, type));
  }
}
