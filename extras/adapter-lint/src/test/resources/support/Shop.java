import io.reactivex.rxjava3.core.*;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.*;
import reactor.core.publisher.*;

/** What the cases work with. */
abstract class Shop {
  static final Duration SECOND = Duration.ofSeconds(1);

  interface Repository {
    Mono<String> save(String id);

    Mono<String> find(String id);

    Flux<String> all();

    Mono<Flux<String>> open(String id);
  }

  interface RxRepository {
    Completable save(String id);

    Single<String> find(String id);

    Maybe<String> cached(String id);

    Flowable<String> all();

    Observable<String> changes();
  }

  interface Client {
    CompletableFuture<String> send(String id);

    CompletionStage<String> stage(String id);

    Reply<String> command(String id);
  }

  /** A client's own kind of stage, as Lettuce has. */
  interface Reply<T> extends CompletionStage<T> {}

  Client client;
  Repository repo;
  RxRepository rx;
  List<String> list;
  Flux<String> ids;
  Flowable<String> rxIds;
  boolean flag;

  static void log(Object message) {}
}
