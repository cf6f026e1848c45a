package dev.loopbridge.spring;

import static dev.loopbridge.Async.createTask;
import static dev.loopbridge.reactor.ReactorBridge.await;
import static dev.loopbridge.reactor.ReactorBridge.awaitSingle;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.netty.buffer.ByteBufAllocator;
import jakarta.validation.Valid;
import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.NotBlank;
import java.io.FileNotFoundException;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.springframework.beans.propertyeditors.StringTrimmerEditor;
import org.springframework.core.io.buffer.NettyDataBufferFactory;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.http.server.reactive.AbstractServerHttpResponse;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.security.access.AccessDeniedException;
import org.springframework.security.access.prepost.PreAuthorize;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.WebDataBinder;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.InitBinder;
import org.springframework.web.bind.annotation.ModelAttribute;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.bind.annotation.RestControllerAdvice;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.reactive.result.view.AbstractView;
import org.springframework.web.reactive.result.view.View;
import org.springframework.web.server.MissingRequestValueException;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

class HandlerTest extends WebFixture {
  record Item(@NotBlank String name, int count) {}

  @RestController
  @Suspending
  static class Handlers {
    private final Trace trace;

    Handlers(Trace trace) {
      this.trace = trace;
    }

    @GetMapping("/items/{name}")
    Item item(@PathVariable String name, @RequestParam @Min(1) int count) throws Exception {
      return later(new Item(name, count));
    }

    @PostMapping("/items")
    ResponseEntity<List<Item>> create(@RequestBody @Valid Item item) throws Exception {
      trace.add("called");
      return ResponseEntity.status(HttpStatus.CREATED).body(List.of(later(item)));
    }

    @GetMapping("/primitive")
    long primitive() throws Exception {
      return later(42L);
    }

    @GetMapping("/null")
    Item none() throws Exception {
      return await(Mono.<Item>empty());
    }

    @GetMapping("/void")
    void nothing() {
      createTask(() -> trace.add(later("the task ended")));
    }

    @GetMapping("/accepted")
    @ResponseStatus(HttpStatus.ACCEPTED)
    String accepted() throws Exception {
      return later("soon");
    }

    @GetMapping("/status")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    void status(@RequestParam boolean fail) throws Exception {
      failIf(fail);
    }

    @GetMapping("/exchange")
    void exchange(ServerWebExchange exchange, @RequestParam boolean fail) throws Exception {
      failIf(fail);
      ServerHttpResponse response = exchange.getResponse();
      await(response.writeWith(Mono.just(response.bufferFactory().wrap("raw".getBytes(UTF_8)))));
    }

    @GetMapping("/failing-task")
    String failingTask() {
      createTask(() -> failIf(true));
      return "not sent";
    }

    @GetMapping("/advised")
    String advised() throws Exception {
      throw new TimeoutException(later("slow"));
    }

    @GetMapping("/user")
    String user() throws Exception {
      return createTask(MethodSecurityTest::userName).await();
    }

    @GetMapping("/admin")
    @PreAuthorize("authentication.name == 'alice'")
    String admin() throws Exception {
      return later("welcome");
    }

    @GetMapping("/hang")
    void hang() throws Exception {
      try {
        trace.hang();
      } finally {
        trace.add(later("cleaned up"));
      }
    }

    @GetMapping("/unread-buffer")
    int unreadBuffer() throws Exception {
      var buffer = new NettyDataBufferFactory(ByteBufAllocator.DEFAULT).allocateBuffer(1);
      await(Mono.just(buffer).filter(unwanted -> false));
      return buffer.getNativeBuffer().refCnt();
    }

    @GetMapping("/block")
    String block() {
      return catchThrowable(Mono.just(1).hide()::block).getMessage();
    }

    @GetMapping("/chain")
    Mono<String> chain() {
      return Mono.just(Thread.currentThread().getName());
    }

    @ExceptionHandler
    ResponseEntity<String> failed(FileNotFoundException failure, HandlerMethod handler) {
      return ResponseEntity.status(HttpStatus.CONFLICT)
          .body(failure.getMessage() + " in " + handler.getMethod().getName());
    }
  }

  @RestController
  @ResponseStatus(HttpStatus.ACCEPTED)
  static class OneSuspendingMethod {
    private final List<String> field = List.of("a field");

    @GetMapping("/trimmed")
    @Suspending
    String trimmed(@RequestParam String text) throws Exception {
      failIf(text.isEmpty());
      return "[" + text + "]";
    }

    @GetMapping("/ordinary")
    String ordinary() {
      return Thread.currentThread().getName();
    }

    @ExceptionHandler
    ResponseEntity<String> unbound(MissingRequestValueException failure) {
      return ResponseEntity.badRequest().body("no " + failure.getName());
    }

    @InitBinder
    void trim(WebDataBinder binder) {
      binder.registerCustomEditor(String.class, new StringTrimmerEditor(false));
    }

    @ExceptionHandler(FileNotFoundException.class)
    @SuppressWarnings("UnusedMethod") // Spring calls it.
    private ResponseEntity<String> failed() {
      return ResponseEntity.badRequest().body(field.get(0));
    }
  }

  @Controller
  @Suspending
  static class Pages {
    @ModelAttribute("site")
    String site() {
      return "shop";
    }

    @GetMapping("/page")
    @ResponseStatus(HttpStatus.CREATED)
    View page(Model model) throws Exception {
      model.addAttribute("title", later("tea"));
      return new AbstractView() {
        @Override
        protected Mono<Void> renderInternal(
            Map<String, Object> values, MediaType type, ServerWebExchange exchange) {
          byte[] text = (values.get("site") + ": " + values.get("title")).getBytes(UTF_8);
          ServerHttpResponse response = exchange.getResponse();
          return response.writeWith(Mono.just(response.bufferFactory().wrap(text)));
        }
      };
    }

    @GetMapping("/no-page")
    void noPage(ServerHttpResponse response) throws Exception {
      response.setStatusCode(later(HttpStatus.GONE));
    }

    @GetMapping("/no-page/subtype")
    void noPageBySubtype(AbstractServerHttpResponse response) throws Exception {
      noPage(response);
    }
  }

  @RestControllerAdvice(assignableTypes = Handlers.class)
  static class Advisers {
    @ExceptionHandler
    @ResponseStatus(HttpStatus.GATEWAY_TIMEOUT)
    String timedOut(TimeoutException failure) {
      return failure.getMessage();
    }

    @ExceptionHandler(AccessDeniedException.class)
    @ResponseStatus(HttpStatus.FORBIDDEN)
    String denied() {
      return "denied";
    }
  }

  @Test
  void handlerReturnsAValueAnEntityAPrimitiveOrNull() {
    assertThat(client.get("/items/mug?count=2")).isEqualTo("200 {\"name\":\"mug\",\"count\":2}");
    assertThat(client.post("/items", "{\"name\":\"tea\",\"count\":1}"))
        .isEqualTo("201 [{\"name\":\"tea\",\"count\":1}]");
    assertThat(client.get("/primitive")).isEqualTo("200 42");
    assertThat(client.get("/null")).isEqualTo("200");
  }

  @Test
  void responseOfAVoidHandlerWaitsForItsTasks() {
    assertThat(client.get("/void")).isEqualTo("200");
    assertThat(trace.all()).containsExactly("the task ended");
  }

  @Test
  void badArgumentsAreRefusedBeforeTheHandlerRuns() {
    assertThat(client.get("/items/mug?count=many")).startsWith("400");
    assertThat(client.get("/items/mug?count=0")).startsWith("400");
    assertThat(client.post("/items", "{\"name\":\" \",\"count\":1}")).startsWith("400");
    assertThat(client.post("/items", "{")).startsWith("400");
    assertThat(trace.all()).isEmpty();
  }

  @Test
  void responseStatusAppliesFromTheMethodOrTheClass() {
    assertThat(client.get("/accepted")).isEqualTo("202 soon");
    assertThat(client.get("/status?fail=false")).isEqualTo("204");
    assertThat(client.get("/trimmed?text=a")).isEqualTo("202 [a]");
  }

  @Test
  void handlerCanWriteTheResponseItself() {
    assertThat(client.get("/exchange?fail=false")).isEqualTo("200 raw");
    assertThat(client.get("/no-page")).isEqualTo("410");
    assertThat(client.get("/no-page/subtype")).isEqualTo("410");
  }

  @Test
  void controllersExceptionHandlerServesEveryKindOfHandler() {
    assertThat(client.get("/status?fail=true")).isEqualTo("409 broken in status");
    assertThat(client.get("/exchange?fail=true")).isEqualTo("409 broken in exchange");
    assertThat(client.get("/failing-task")).isEqualTo("409 broken in failingTask");
  }

  @Test
  void controllersExceptionHandlerServesAFailureToBind() {
    assertThat(client.get("/trimmed")).isEqualTo("400 no text");
  }

  @Test
  void adviceForTheControllersTypeHandlesAFailure() {
    assertThat(client.get("/advised")).isEqualTo("504 slow");
  }

  @Test
  void initBinderAndAPrivateExceptionHandlerRunOnTheRealController() {
    assertThat(client.get("/trimmed?text=%20a%20")).isEqualTo("202 [a]");
    assertThat(client.get("/trimmed?text=%20")).isEqualTo("400 a field");
  }

  @Test
  void viewGetsTheModel() {
    assertThat(client.get("/page")).isEqualTo("201 shop: tea");
  }

  @Test
  void concurrentRequestsKeepTheirOwnArgumentsAndContext() {
    var items = IntStream.rangeClosed(1, 40)
        .mapToObj(i -> client.startGet("/items/n" + i + "?count=" + i))
        .toList();
    var users = IntStream.rangeClosed(1, 40)
        .mapToObj(i -> client.startGet("/user", "User", "u" + i))
        .toList();

    for (int i = 1; i <= 40; i++) {
      assertThat(items.get(i - 1).join()).isEqualTo("200 {\"name\":\"n%d\",\"count\":%d}", i, i);
      assertThat(users.get(i - 1).join()).isEqualTo("200 u" + i);
    }
  }

  @Test
  void contextHasAHookThatReleasesDiscardedBuffers() {
    assertThat(client.get("/unread-buffer")).isEqualTo("200 0");
  }

  @Test
  void blockIsRefusedInAHandler() {
    assertThat(client.get("/block"))
        .startsWith("200 block()/blockFirst()/blockLast() are blocking");
  }

  @Test
  void preAuthorizeGuardsAHandler() {
    assertThat(client.get("/admin", "User", "alice")).isEqualTo("200 welcome");
    assertThat(client.get("/admin", "User", "bob")).isEqualTo("403 denied");
    assertThat(client.get("/admin")).isEqualTo("403 denied");
  }

  @Test
  void disconnectCancelsTheHandlerWhichCanStillCleanUp() throws Exception {
    try (Socket socket = client.dial("/hang")) {
      trace.waitFor("hanging");
    }

    trace.waitFor("cleaned up");
    assertThat(trace.all()).containsExactly("hanging", "cleaned up");
  }

  @Test
  void reactiveAndUnannotatedHandlersStayOnTheServersThreads() {
    assertThat(client.get("/chain")).matches("200 (reactor|webflux)-http.*");
    assertThat(client.get("/ordinary")).matches("202 (reactor|webflux)-http.*");
  }

  /** Returns {@code value} after a real suspension. */
  static <T> T later(T value) throws Exception {
    return awaitSingle(Mono.just(value).delayElement(Duration.ofMillis(1)));
  }

  static void failIf(boolean fail) throws Exception {
    if (later(fail)) {
      throw new FileNotFoundException("broken");
    }
  }
}
