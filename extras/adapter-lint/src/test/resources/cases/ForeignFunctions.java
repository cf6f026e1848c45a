import static dev.loopbridge.Async.*;
import static dev.loopbridge.reactor.ReactorBridge.*;
import static dev.loopbridge.rxjava.RxBridge.*;

import com.github.benmanes.caffeine.cache.*;
import io.github.resilience4j.bulkhead.Bulkhead;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilience4j.decorators.Decorators;
import io.github.resilience4j.retry.Retry;
import java.util.*;
import java.util.concurrent.*;
import java.util.function.*;
import reactor.core.publisher.*;

class ForeignFunctions extends Shop {
  void eachUpdateOfAConcurrentMap(ConcurrentHashMap<String, String> map) {
    map.computeIfAbsent("a", this::fetch); // warning: fetch() suspends in a function that the map
    map.computeIfPresent("a", (key, old) -> fetch(key)); // warning: Await the value first
    map.compute("a", (key, old) -> fetch(key)); // warning: monitor
    map.merge("a", "b", (old, next) -> fetch(next)); // warning: monitor
  }

  private String fetch(String id) {
    sleep(SECOND);
    return id;
  }

  class FieldsDeclaredAsMap {
    final Map<String, String> initialised = new ConcurrentHashMap<>();
    final Map<String, String> assigned;

    FieldsDeclaredAsMap() {
      this.assigned = Collections.synchronizedMap(new HashMap<>());
    }

    void load() {
      initialised.computeIfAbsent("a", id -> fetch(id)); // warning: monitor
      this.assigned.computeIfAbsent("a", id -> fetch(id)); // warning: monitor
    }
  }

  void functionInAVariableOrAClass(ConcurrentMap<String, String> map) {
    Function<String, String> load = id -> fetch(id); // warning: monitor
    map.computeIfAbsent("a", load);
    map.computeIfAbsent("b", load);
    map.computeIfAbsent("c", new Function<>() {
      @Override
      public String apply(String id) {
        return fetch(id); // warning: monitor
      }
    });
  }

  void caffeineGet(Cache<String, String> cache, AsyncCache<String, String> async) {
    cache.get("a", this::fetch); // warning: Call getIfPresent
    cache.asMap().computeIfAbsent("a", this::fetch); // warning: monitor
    log(async.get("a", id -> fetch(id))); // warning: Caffeine loader
  }

  void caffeineBuild() {
    Caffeine.newBuilder().<String, String>build(id -> await(repo.find(id))); // warning: Caffeine
    Caffeine.newBuilder().<String, String>buildAsync(id -> fetch(id)); // warning: Caffeine
  }

  class LoaderClass implements CacheLoader<String, String> {
    @Override
    public String load(String id) throws Exception {
      return await(repo.find(id)); // warning: Caffeine loader
    }
  }

  void executedByADecorator(CircuitBreaker breaker, Retry retry, Bulkhead bulkhead)
      throws Throwable {
    breaker.executeCallable(() -> await(repo.find("a"))); // warning: wedge a circuit breaker
    retry.executeSupplier(() -> fetch("a")); // warning: Use resilience4j's annotation
    bulkhead.executeCheckedSupplier(() -> await(rx.find("a"))); // warning: resilience4j
  }

  void decorated(CircuitBreaker breaker) {
    CircuitBreaker.decorateFunction(breaker, this::fetch); // warning: resilience4j
    Decorators.ofRunnable(() -> sleep(SECOND)).withCircuitBreaker(breaker); // warning: resilience4j
    Callable<String> find = () -> await(repo.find("a")); // warning: resilience4j
    breaker.decorateCallable(find);
  }

  void mapsThatTakeNoLock(HashMap<String, String> plain, Map<String, String> unknown) {
    plain.computeIfAbsent("a", this::fetch);
    unknown.computeIfAbsent("a", this::fetch);
    ConcurrentMap<String, String> sorted = new ConcurrentSkipListMap<>();
    sorted.computeIfAbsent("a", this::fetch);
  }

  void awaitedOutsideTheFunction(ConcurrentHashMap<String, String> map) {
    map.putIfAbsent("a", fetch("a"));
    map.merge(fetch("a"), fetch("b"), String::concat);
    map.computeIfAbsent("a", fetch("a")::concat);
  }

  void mapMethodThatTakesNoLock(ConcurrentHashMap<String, String> map) {
    map.forEach((key, value) -> fetch(key));
  }

  void functionThatOnlyStartsWork(
      ConcurrentMap<String, Mono<String>> monos,
      ConcurrentMap<String, dev.loopbridge.Task<String>> tasks)
      throws Exception {
    await(monos.computeIfAbsent("a", id -> mono(() -> fetch(id)).cache()));
    await(tasks.computeIfAbsent("a", id -> createTask(() -> fetch(id))));
  }

  void functionThatIsAValue(ConcurrentMap<String, Supplier<String>> map) {
    map.merge("a", () -> fetch("a"), (old, next) -> next);
    map.computeIfAbsent("a", id -> () -> fetch(id));
  }

  void caffeineWithoutASuspendingLoader(
      Cache<String, String> cache, AsyncCache<String, String> async) throws Exception {
    cache.put("a", fetch("a"));
    cache.get(fetch("a"), String::trim);
    await(async.get("a", (id, executor) -> mono(() -> fetch(id)).toFuture()));
  }

  void caffeineBulkLoad(Cache<String, String> cache) {
    cache.getAll(list, missing -> Map.of("a", fetch("a")));
  }

  class LoadMethodOfAnotherType {
    public String load(String id) {
      return fetch(id);
    }
  }

  void decoratorAroundCodeThatDoesNotSuspend(CircuitBreaker breaker) throws Exception {
    await(breaker.executeCompletionStage(() -> mono(() -> fetch("a")).toFuture()));
    toThread(() -> breaker.executeCallable(() -> run(() -> fetch("a"))));
  }

  void breakerThatIsUsedByHand(CircuitBreaker breaker) {
    if (breaker.tryAcquirePermission()) {
      fetch("a");
    }
  }
}
