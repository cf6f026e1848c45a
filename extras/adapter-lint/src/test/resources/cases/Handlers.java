import static dev.loopbridge.Async.*;
import static dev.loopbridge.reactor.ReactorBridge.*;
import static dev.loopbridge.rxjava.RxBridge.*;

import dev.loopbridge.*;
import dev.loopbridge.spring.Suspending;
import dev.loopbridge.sync.*;
import io.reactivex.rxjava3.core.*;
import java.util.*;
import java.util.function.*;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.web.bind.annotation.*;
import reactor.core.publisher.*;

class Handlers extends Shop {
  @Suspending
  void markedMethod() {
    repo.save("a"); // error: save()
  }

  @Suspending
  class HandlerOfAMarkedClass {
    @GetMapping
    String get() {
      return repo.find("a").block(); // error: block()
    }
  }

  private interface Api {
    @Suspending
    String price(String id);
  }

  class ImplementationOfAMarkedMethod implements Api {
    @Override
    public String price(String id) {
      return rx.find(id).blockingGet(); // error: blockingGet()
    }
  }

  Flux<String> callOfAMarkedMethod(Api api) {
    return ids.map(api::price); // error: price()
  }

  Api lambdaForAMarkedMethod() {
    return id -> repo.find(id).block(); // error: block()
  }

  @Suspending
  String markedMethodThatAwaits() throws Exception {
    return await(repo.find("a"));
  }

  @Suspending
  class StartUpCodeOfAMarkedClass {
    StartUpCodeOfAMarkedClass() {
      repo.find("a").block();
    }

    public void warmUp() {
      repo.find("a").block();
    }
  }

  @Suspending
  class ReactiveHandlerOfAMarkedClass {
    @GetMapping
    Flux<String> get() {
      return ids.map(this::label).doOnNext(repo::save);
    }

    String label(String id) {
      return id;
    }
  }

  class HandlerOfAnUnmarkedClass {
    @GetMapping
    String get() {
      return repo.find("a").block();
    }
  }

  class AnnotationOfTheSameNameElsewhere {
    @interface Suspending {}

    @Suspending
    void save() {
      repo.save("a");
    }
  }

  private interface Generated {
    @PostMapping
    void post();
  }

  @Suspending
  class HandlerMappedByItsInterface implements Generated {
    @Override
    public void post() {
      repo.save("a"); // error: save()
    }
  }

  @Suspending
  class JobWithTwoSchedules {
    @Scheduled(cron = "@daily")
    @Scheduled(cron = "@weekly")
    void save() {
      repo.save("a"); // error: save()
    }
  }

  class JobOfAnUnmarkedClass {
    @Scheduled(cron = "@daily")
    void save() {
      repo.save("a").block();
    }
  }

  class UnmarkedClassWithAMappedInterface implements Generated {
    @Override
    public void post() {
      repo.save("a").block();
    }
  }
}
