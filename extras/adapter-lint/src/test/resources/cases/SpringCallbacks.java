import static dev.loopbridge.Async.*;
import static dev.loopbridge.reactor.ReactorBridge.*;
import static dev.loopbridge.rxjava.RxBridge.*;

import dev.loopbridge.*;
import dev.loopbridge.spring.Suspending;
import io.github.resilience4j.circuitbreaker.annotation.CircuitBreaker;
import org.springframework.context.event.EventListener;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.event.TransactionalEventListener;
import org.springframework.web.bind.annotation.*;
import reactor.core.publisher.*;

class SpringCallbacks extends Shop {
  @ExceptionHandler
  String exceptionHandler(Exception failure) throws Exception {
    return await(repo.find("a")); // error: Return mono(() -> ...)
  }

  @Suspending
  class CallbacksOfASuspendingClass {
    @ExceptionHandler
    void failed(Exception failure) {
      pause(); // error: pause() suspends, but Spring calls an @ExceptionHandler
    }

    @ModelAttribute("user")
    String user() throws Exception {
      return await(rx.find("a")); // error: @ModelAttribute
    }

    @InitBinder
    void bind() {
      list.forEach(id -> pause()); // error: Move the call into the handler
    }
  }

  private void pause() {
    sleep(SECOND);
  }

  @ExceptionHandler
  Mono<String> awaitBeforeTheBuilder(Exception failure) throws Exception {
    String text = await(repo.find("a")); // error: await()
    return mono(() -> text);
  }

  @Async
  void asyncMethod() {
    for (String id : iterate(ids)) { // warning: Wrap the body in run(() -> ...)
      log(id);
    }
  }

  @Async
  class AsyncClass {
    public void send() {
      pause(); // warning: @Async
    }
  }

  @Async
  @EventListener
  private @interface AsyncListener {}

  @AsyncListener
  void composedAsyncListener(String event) {
    pause(); // warning: @Async
  }

  private interface Advice {
    @ExceptionHandler
    void failed(Exception failure);
  }

  class AnnotationOnTheInterface implements Advice {
    @Override
    public void failed(Exception failure) {
      pause(); // error: @ExceptionHandler
    }
  }

  @GetMapping
  void handlerThatLacksSuspending() {
    pause(); // warning: Spring calls handlerThatLacksSuspending() outside a coroutine
  }

  @Scheduled(cron = "@daily")
  void jobThatLacksSuspending() {
    pause(); // warning: Make the method @Suspending
  }

  @ExceptionHandler
  Mono<String> exceptionHandlerThatReturnsABuilder(Exception failure) {
    return mono(() -> await(repo.find("a")));
  }

  @ModelAttribute
  Mono<String> modelAttributeThatReturnsAChain() {
    return repo.find("a");
  }

  @Suspending
  class HandlersThatUseModelAttribute {
    @GetMapping
    @ModelAttribute("user")
    String namesItsResult() throws Exception {
      return await(repo.find("a"));
    }

    @PostMapping
    void bindsAParameter(@ModelAttribute String form) {
      pause();
    }
  }

  @Async
  void asyncMethodThatCallsRun() throws Exception {
    run(() -> pause());
  }

  void coroutineThatCallsABlockingAsyncMethod(Mailer mailer) {
    pause();
    mailer.send();
  }

  private class Mailer {
    @Async
    public void send() {
      repo.save("a").block();
    }
  }

  @Async
  class PrivateMethodOfAnAsyncClass {
    public void send() throws Exception {
      run(this::deliver);
    }

    private void deliver() {
      pause();
    }
  }

  @EventListener
  void listenerThatAwaits(String event) throws Exception {
    await(repo.save(event));
  }

  @TransactionalEventListener
  void transactionalListenerThatAwaits(String event) throws Exception {
    await(repo.save(event));
  }

  class ResilientMethodAndItsFallback {
    @CircuitBreaker(name = "prices", fallbackMethod = "cached")
    @Transactional
    public String price(String id) throws Exception {
      return await(repo.find(id));
    }

    String cached(String id, Throwable failure) throws Exception {
      return await(rx.cached(id));
    }
  }

  class MethodsThatMayRunOutsideAnyCoroutine {
    @EventListener
    void onStartUp(Object event) {
      repo.save("a").block();
    }

    @Transactional
    public void underJdbc() {
      repo.find("a").block();
    }
  }

  abstract class HandlerForASuspendingSubclass {
    @GetMapping
    void get() {
      pause();
    }
  }

  @Suspending
  @RestController
  private @interface SuspendingController {}

  @SuspendingController
  class ComposedSuspending {
    @GetMapping
    void get() {
      pause();
    }
  }
}
