package dev.loopbridge.vertx;

import static dev.loopbridge.rxjava.RxBridge.await;
import static dev.loopbridge.rxjava.RxBridge.flowable;
import static io.vertx.core.buffer.Buffer.buffer;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Flowable;
import io.vertx.core.buffer.Buffer;
import io.vertx.rxjava3.CompletableHelper;
import io.vertx.rxjava3.FlowableHelper;
import io.vertx.rxjava3.RxHelper;
import io.vertx.rxjava3.core.http.HttpServerRequest;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code rxSend} drops the wake-up of an item that comes while it is requesting, or from two threads. */
class SendTest extends VertxFixture {
  private static final int ITEMS = 1_000;

  @ParameterizedTest(name = "pages of {0}, items of {1} bytes")
  @CsvSource({"50, 1", "50, 10000", "1, 100", "1000, 1", "1000, 10000"})
  void aFlowableThatEmitsInPagesArrivesWhole(int page, int size) throws Exception {
    assertArrivesWhole(size, flowable(out -> {
      for (int i = 0; i < ITEMS; i++) {
        if (i % page == 0 && page < ITEMS) {
          await(vertxTimer());
        }
        out.emit(i);
      }
    }));
  }

  @Test
  void aChainArrivesWholeBehindObserveOn() throws Exception {
    assertArrivesWhole(1, Flowable.range(0, ITEMS).observeOn(RxHelper.scheduler(context)));
  }

  private void assertArrivesWhole(int size, Flowable<Integer> items) throws Exception {
    int port = serve(request -> rxSend(request, items.map(i -> buffer(text(i, size)))));
    String expected =
        IntStream.range(0, ITEMS).mapToObj(i -> text(i, size)).collect(Collectors.joining());

    for (int round = 0; round < 3; round++) {
      assertTrue(expected.equals(get(port, "/")), "The response differs");
    }
  }

  /** What {@code request.response().rxSend} does. Its type of buffer differs between Vert.x 4 and 5. */
  private static Completable rxSend(HttpServerRequest request, Flowable<Buffer> body) {
    return CompletableHelper.toCompletable(handler -> request
        .getDelegate()
        .response()
        .send(FlowableHelper.toReadStream(body).resume())
        .onComplete(handler));
  }

  private static String text(int item, int size) {
    return Character.toString('a' + item % 26).repeat(size);
  }
}
