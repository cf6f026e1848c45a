package dev.loopbridge.rxjava;

import dev.loopbridge.EventLoop;
import dev.loopbridge.tck.PublisherTck;
import dev.loopbridge.tck.Specimen;
import org.testng.annotations.DataProvider;
import org.testng.annotations.Factory;

/** Of RxJava's types, only Flowable is a Publisher. */
public class RxPublisherTckTest extends PublisherTck {
  @Factory(dataProvider = "publishers")
  public RxPublisherTckTest(Specimen specimen) {
    super(new RxForms(), specimen);
  }

  @DataProvider
  public static Object[] publishers() {
    EventLoop shared = EventLoop.create();
    return new Specimen[] {
      Specimen.ofProducer("flowable(body)", RxBridge::flowable),
      Specimen.ofProducer("flowable(loop, body)", body -> RxBridge.flowable(shared, body)),
      Specimen.ofWork("toFlowable", RxBridge::toFlowable),
      Specimen.ofWork("toFlowableInOrder", RxBridge::toFlowableInOrder)
    };
  }
}
