package dev.loopbridge.benchmarks;

import static dev.loopbridge.rxjava.RxBridge.await;
import static dev.loopbridge.rxjava.RxBridge.single;

import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Single;
import io.vertx.rxjava3.core.AbstractVerticle;
import io.vertx.rxjava3.core.Vertx;
import io.vertx.rxjava3.core.eventbus.Message;
import io.vertx.rxjava3.core.http.HttpServerRequest;

/** A verticle whose requests each make three calls over the event bus, one after the other. */
public final class VertxServer extends AbstractVerticle {
  static final String ADD_ONE = "add-one";

  public static void main(String[] args) {
    Vertx.vertx().rxDeployVerticle(new VertxServer()).ignoreElement().blockingAwait();
  }

  @Override
  public Completable rxStart() {
    vertx.eventBus().<Integer>consumer(ADD_ONE, message -> message.reply(message.body() + 1));
    return vertx
        .createHttpServer()
        .requestHandler(request -> answer(request)
            .flatMapCompletable(sum -> request.response().rxEnd(sum.toString()))
            .subscribe())
        .rxListen(0, "127.0.0.1")
        .doOnSuccess(server -> System.out.println("Vert.x started on port " + server.actualPort()))
        .ignoreElement();
  }

  private Single<Integer> answer(HttpServerRequest request) {
    return switch (request.path()) {
      case "/migrated" -> single(this::addThree);
      case "/kotlin" -> KotlinVertx.addThree(context);
      case "/header" -> withHeader(request);
      default -> addOne(0).flatMap(this::addOne).flatMap(this::addOne);
    };
  }

  /** Under HTTP/2, this body needs the monitor that Vert.x holds while it calls the handler. */
  private Single<Integer> withHeader(HttpServerRequest request) {
    return single(() -> {
      request.response().putHeader("content-type", "text/plain");
      return addThree();
    });
  }

  private Integer addThree() throws Exception {
    return await(addOne(await(addOne(await(addOne(0))))));
  }

  private Single<Integer> addOne(int number) {
    return vertx.eventBus().<Integer>rxRequest(ADD_ONE, number).map(Message::body);
  }
}
