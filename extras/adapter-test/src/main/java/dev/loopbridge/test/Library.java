package dev.loopbridge.test;

import java.util.List;
import org.reactivestreams.Publisher;
import org.reactivestreams.Subscriber;

/** What the check needs of Reactor or of RxJava. */
interface Library {
  List<SourceType<?>> sourceTypes();

  /** Has all of the library's schedulers follow the current {@link Timeline}. */
  void takeOverSchedulers();

  /** Has {@code operator} follow it too, if it holds a scheduler from before the check. */
  void takeOverSchedulerOf(Object operator);

  /** Returns {@code answer} with whatever a source would have got from {@code reader}. */
  default Publisher<?> inContextOf(Subscriber<?> reader, Publisher<?> answer) {
    return answer;
  }
}
