package dev.loopbridge.samples;

import static dev.loopbridge.Async.await;
import static dev.loopbridge.rxjava.RxBridge.await;
import static dev.loopbridge.rxjava.RxBridge.flowable;
import static dev.loopbridge.rxjava.RxBridge.iterate;
import static dev.loopbridge.rxjava.RxBridge.single;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.core.Maybe;
import io.reactivex.rxjava3.core.Observable;
import io.reactivex.rxjava3.core.Single;
import io.reactivex.rxjava3.schedulers.Schedulers;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** The samples of rxjava.md. */
class RxPageTest {
  private final Map<String, Integer> cache = new ConcurrentHashMap<>();
  private final AtomicInteger fetches = new AtomicInteger();

  // sample: rx-cached-price
  Single<Integer> price(String sku) {
    return single(() -> {
      Integer cached = await(readCache(sku)); // A Maybe: null when it is empty.
      if (cached != null) {
        return cached;
      }
      int price = await(fetchPrice(sku)); // A Single.
      await(writeCache(sku, price)); // A Completable.
      return price;
    });
  }
  // end sample

  @Test
  void aPriceIsFetchedOnce() {
    assertEquals(300, price("tea").blockingGet());
    assertEquals(300, price("tea").blockingGet());
    assertEquals(1, fetches.get());
  }

  // sample: rx-running-total
  Flowable<Integer> runningTotal(Observable<String> scans) {
    return flowable(out -> {
      int total = 0;
      for (String sku : iterate(scans)) {
        total += await(price(sku));
        out.emit(total);
      }
    });
  }
  // end sample

  @Test
  void theTotalGrowsWithEachScan() {
    Flowable<Integer> totals = runningTotal(Observable.just("tea", "milk", "tea"));

    assertEquals(List.of(300, 700, 1000), totals.toList().blockingGet());
  }

  private Maybe<Integer> readCache(String sku) {
    return Maybe.fromCallable(() -> cache.get(sku));
  }

  private Single<Integer> fetchPrice(String sku) {
    return Single.just(100 * sku.length())
        .doOnSuccess(price -> fetches.incrementAndGet())
        .subscribeOn(Schedulers.io());
  }

  private Completable writeCache(String sku, int price) {
    return Completable.fromAction(() -> cache.put(sku, price));
  }
}
