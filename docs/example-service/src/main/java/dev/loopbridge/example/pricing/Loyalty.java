package dev.loopbridge.example.pricing;

import io.reactivex.rxjava3.core.Single;
import io.reactivex.rxjava3.schedulers.Schedulers;
import java.util.Map;
import org.springframework.stereotype.Component;

/** Stands for another team's library, which speaks RxJava and answers on RxJava's threads. */
@Component
public class Loyalty {
  private static final Map<String, Integer> DISCOUNTS = Map.of("alice", 10);

  public Single<Integer> discountPercent(String customer) {
    return Single.fromCallable(() -> DISCOUNTS.getOrDefault(customer, 0))
        .subscribeOn(Schedulers.io());
  }
}
