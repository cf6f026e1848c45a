package dev.loopbridge.benchmarks;

import static dev.loopbridge.rxjava.RxBridge.iterate;
import static dev.loopbridge.rxjava.RxBridge.single;

import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.core.Single;
import io.vertx.core.Context;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.parsetools.RecordParser;
import io.vertx.rxjava3.FlowableHelper;
import io.vertx.rxjava3.RxHelper;
import java.util.function.Function;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** Reads the records that a parser emits on the reader's own Vert.x context. */
@State(Scope.Benchmark)
@OperationsPerInvocation(Batch.HOPS)
public class VertxItems extends Batch {
  private final Vertx vertx = Vertx.vertx();
  private final Context context = vertx.getOrCreateContext();
  private final Buffer input = Buffer.buffer();

  @Setup
  public void writeTheInput() {
    for (int i = 0; i < HOPS; i++) {
      input.appendInt(i);
    }
  }

  @TearDown
  public void closeVertx() {
    vertx.close().await();
  }

  @Benchmark
  public void loopbridge() {
    read(parser -> single(() -> {
      var sum = new Sum();
      for (Buffer record : iterate(records(parser))) {
        sum.add(record.getInt(0));
      }
      return sum;
    }));
  }

  @Benchmark
  public void kotlin() {
    read(parser -> KotlinVertx.sum(context, parser));
  }

  @Benchmark
  public void operators() {
    read(parser -> records(parser).collect(Sum::new, (sum, record) -> sum.add(record.getInt(0))));
  }

  private static Flowable<Buffer> records(RecordParser parser) {
    return FlowableHelper.toFlowable(parser).take(HOPS);
  }

  private void read(Function<RecordParser, Single<Sum>> reader) {
    Single.defer(() -> {
          RecordParser parser = RecordParser.newFixed(Integer.BYTES);
          context.runOnContext(any -> parser.handle(input));
          return reader.apply(parser);
        })
        .subscribeOn(RxHelper.scheduler(context))
        .blockingGet()
        .check(HOPS, 0, 1);
  }
}
