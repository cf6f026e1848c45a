package dev.loopbridge.vertx;

import static dev.loopbridge.contract.Steps.PATIENCE;
import static dev.loopbridge.contract.Steps.eventually;
import static dev.loopbridge.rxjava.RxBridge.await;
import static dev.loopbridge.rxjava.RxBridge.completable;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.InstanceOfAssertFactories.STRING;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.loopbridge.contract.Gate;
import dev.loopbridge.internal.scheduler.OptionalClass;
import dev.loopbridge.internal.scheduler.ThreadKind;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Flowable;
import io.vertx.core.Handler;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpVersion;
import io.vertx.core.streams.ReadStream;
import io.vertx.rxjava3.FlowableHelper;
import io.vertx.rxjava3.RxHelper;
import io.vertx.rxjava3.core.http.HttpClient;
import io.vertx.rxjava3.core.http.HttpServerRequest;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A handler can enter a monitor that its thread holds. A body is on another thread. */
class MonitorTest extends VertxFixture {
  @Test
  void aBodyUsesAnHttp1ConnectionFromAnEndHandler() throws IOException {
    sendOverHttp1("", this::endAndUseInABody);

    assertTheBodyCameFirst();
  }

  @Test
  void aBodyUsesAnHttp1ConnectionFromAnUploadHandler() throws IOException {
    sendOverHttp1(
        "--cut\r\nContent-Disposition: form-data; name=\"f\"; filename=\"f\"\r\n\r\ntext\r\n--cut--\r\n",
        request -> request.setExpectMultipart(true).uploadHandler(upload -> useInABody(request)));

    assertTheBodyCameFirst();
  }

  @Test
  void aBodyUsesAConnectionFromAnEndHandlerThatAnotherBodyHasCalled() throws IOException {
    sendOverHttp1("", request -> completable(() -> endAndUseInABody(request)).subscribe());

    assertTheBodyCameFirst();
  }

  @Test
  void aBodyUsesAnHttp2Connection() {
    sendOverHttp2(this::useInABody);

    assertTheBodyCameFirst();
  }

  @Test
  void aBodyUsesAPeriodicStreamFromItsHandler() throws Exception {
    ReadStream<Long> ticks = periodicStream();

    context.runOnContext(any -> ticks.handler(tick -> {
      trace.add("locked: " + Thread.holdsLock(ticks));
      completable(() -> {
            ticks.handler(null);
            trace.add("body");
          })
          .subscribe();
      trace.add("handler");
    }));

    assertFinalTrace("locked: true", "body", "handler");
    assertEquals(List.of(), warnings.messagesWith(""));
  }

  @ParameterizedTest(name = "migrated: {0}")
  @ValueSource(booleans = {false, true})
  void noUpdateIsLostBetweenTheStepsOfAPeriodicStreamAndAHandler(boolean migrated)
      throws Exception {
    int steps = 50;
    Completable step = migrated ? completable(this::update) : Completable.fromAction(this::update);
    Flowable<Long> ticks = FlowableHelper.toFlowable(periodicStream());

    int total = updatesKeptBesideAHandler(
        ticks.flatMapSingle(step::toSingleDefault, false, 1).take(steps));

    assertEquals(steps, total);
    assertEquals(List.of(), warnings.messagesWith(""));
  }

  @Test
  void theMonitorOfAUsersOwnTimerHandlerIsNotLent() {
    class Poller implements Handler<Long> {
      @Override
      public synchronized void handle(Long timer) {
        completable(this::poll).subscribe();
        trace.add("handler");
        vertx.cancelTimer(timer);
      }

      private synchronized void poll() {
        trace.add("body");
      }
    }

    context.runOnContext(any -> vertx.getDelegate().setPeriodic(1, new Poller()));

    assertFinalTrace("handler", "body");
    assertThat(warnings.messagesWith("")).singleElement(STRING).contains("Poller");
  }

  @Test
  void theContextWaitsForABodyThatIsBlockedOnAnotherThreadsMonitor() {
    assertWaitsForABlockedBody(handler -> context.runOnContext(any -> handler.run()));
  }

  @Test
  void soDoesAContextThatHoldsAConnectionsMonitor() {
    assertWaitsForABlockedBody(handler -> sendOverHttp2(request -> handler.run()));
  }

  @Test
  void soDoesAContextThatHoldsAMonitorWhichTheBodyDoesNotNeed() {
    assumeFalse(ThreadKind.chosen() == ThreadKind.VIRTUAL, "The JDK does not name the monitor");
    Object unrelated = new Object();

    assertWaitsForABlockedBody(handler -> context.runOnContext(any -> {
      synchronized (unrelated) {
        handler.run();
      }
    }));
  }

  @Test
  void aContextThatHoldsAUsersMonitorGoesOnAtOnceAndWarnsOnce() throws Exception {
    record Account() {}
    Account account = new Account();
    Completable body = completable(() -> {
      synchronized (account) {
        update();
      }
    });
    Completable round = Completable.create(emitter -> context.runOnContext(any -> {
      synchronized (account) {
        body.doOnComplete(emitter::onComplete).subscribe();
      }
    }));

    assertTrue(round.repeat(ROUNDS).blockingAwait(PATIENCE.toNanos(), NANOSECONDS));

    assertThat(warnings.messagesWith(""))
        .singleElement(STRING)
        .contains("Account", "may overlap", "MonitorTest");
  }

  /** Were the connection lent, the body would keep it while it waits for the handler's lock. */
  @Test
  void aContextThatAlsoHoldsAUsersMonitorLendsNoConnection() {
    Object statistics = new Object();
    sendOverHttp2(request -> {
      request.response().headersEndHandler(any -> {
        synchronized (statistics) {
          trace.add("headers");
        }
      });
      synchronized (statistics) {
        completable(() -> await(request.response().rxEnd())).subscribe();
        trace.add("handler");
      }
    });

    assertFinalTrace("handler", "headers");
    assertThat(warnings.messagesWith("")).singleElement(STRING).contains("Http2ServerConnection");
  }

  @Test
  void subscribeOnStartsABodyOnceTheUsersMonitorIsFree() {
    Object lock = new Object();
    Completable body = completable(() -> {
      synchronized (lock) {
        trace.add("body");
      }
    });

    context.runOnContext(any -> {
      synchronized (lock) {
        body.subscribeOn(RxHelper.scheduler(context)).subscribe();
      }
      context.runOnContext(next -> trace.add("next handler"));
    });

    assertFinalTrace("body", "next handler");
    assertEquals(List.of(), warnings.messagesWith(""));
  }

  @Test
  void aContextThatHasLentAMonitorStillGoesOnAfterASecond() {
    Gate database = new Gate();
    sendOverHttp2(request -> {
      completable(() -> {
            request.response().putHeader("content-type", "text/plain");
            database.block();
            trace.add("body");
          })
          .subscribe();
      trace.add("handler");
      database.open();
    });

    assertFinalTrace("handler", "body");
    assertThat(warnings.messagesWith("")).singleElement(STRING).contains("for a second");
  }

  @Test
  void aContextGoesOnAfterASecondIfABodyCannotGetBackAMonitorThatItHasLent() throws IOException {
    Gate database = new Gate();
    sendOverHttp1("", request -> {
      Completable borrower = completable(() -> {
        synchronized (request.getDelegate().connection()) {
          database.block();
        }
      });
      request.response().endHandler(any -> borrower.subscribe());
      completable(() -> await(request.response().rxEnd())).subscribe();
      trace.add("handler");
      database.open();
    });

    assertFinalTrace("handler");
    assertThat(warnings.messagesWith("for a second")).isNotEmpty();
  }

  /** By reflection, since Vert.x 5 has no such method. */
  @SuppressWarnings("unchecked")
  private ReadStream<Long> periodicStream() throws ReflectiveOperationException {
    assumeTrue(OptionalClass.isPresent("io.vertx.core.TimeoutStream"), "Vert.x 4.5");
    return (ReadStream<Long>)
        Vertx.class.getMethod("periodicStream", long.class).invoke(vertx.getDelegate(), 1);
  }

  private void endAndUseInABody(HttpServerRequest request) {
    request.response().endHandler(any -> useInABody(request)).getDelegate().end();
  }

  private void useInABody(HttpServerRequest request) {
    trace.add("locked: " + Thread.holdsLock(request.getDelegate().connection()));
    completable(() -> trace.add("body: " + request.response().closed())).subscribe();
    trace.add("handler");
  }

  private void assertTheBodyCameFirst() {
    assertFinalTrace("locked: true", "body: false", "handler");
    assertEquals(List.of(), warnings.messagesWith(""));
  }

  private void assertWaitsForABlockedBody(Executor asAHandler) {
    Object lock = new Object();
    CompletableFuture<Thread> body = new CompletableFuture<>();
    CompletableFuture<List<String>> seen = new CompletableFuture<>();
    synchronized (lock) {
      asAHandler.execute(() -> {
        completable(() -> {
              body.complete(Thread.currentThread());
              synchronized (lock) {
                trace.add("body");
              }
            })
            .subscribe();
        seen.complete(trace.entries());
      });
      eventually(() -> body.join().getState() == Thread.State.BLOCKED, () -> "Never blocked");
      // Many times as long as the context waits for a monitor that it holds itself.
      assertThrows(TimeoutException.class, () -> seen.get(50, MILLISECONDS));
    }

    assertEquals(List.of("body"), seen.join());
  }

  private void sendOverHttp1(String form, Consumer<HttpServerRequest> handler) throws IOException {
    int port = serve(request -> Completable.fromAction(() -> handler.accept(request)));
    String request = "POST / HTTP/1.1\r\nHost: localhost\r\n"
        + "Content-Type: multipart/form-data; boundary=cut\r\n"
        + "Content-Length: " + form.length() + "\r\n\r\n" + form;
    closeAfterTest(new Socket(InetAddress.getLoopbackAddress(), port))
        .getOutputStream()
        .write(request.getBytes(UTF_8));
  }

  private void sendOverHttp2(Consumer<HttpServerRequest> handler) {
    HttpClient client = vertx.createHttpClient(new HttpClientOptions()
        .setProtocolVersion(HttpVersion.HTTP_2)
        .setHttp2ClearTextUpgrade(false));
    afterTest(() -> client.rxClose().blockingAwait());
    int port = serve(request -> Completable.fromAction(() -> handler.accept(request)));
    onContext(() -> client
        .rxRequest(HttpMethod.GET, port, LOOPBACK, "/")
        .doOnSuccess(request -> request.rxSend().onErrorComplete().subscribe()));
  }
}
