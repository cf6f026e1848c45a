package dev.loopbridge.spring;

import dev.loopbridge.Output;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.context.annotation.Import;
import org.springframework.test.web.reactive.server.WebTestClient;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** What a {@code @WebFluxTest} can do. That annotation's package depends on the version of Boot. */
public abstract class SliceContract {
  @SpringBootConfiguration
  @Import(Greeter.class)
  public static class Application {}

  @RestController
  @Suspending
  static class Greeter {
    @GetMapping("/greeting")
    void greet(Output<String> out) throws Exception {
      out.emit(HandlerTest.later("hello"));
    }
  }

  @Test
  void sliceServesASuspendingHandlerWithNoConfiguration(@Autowired WebTestClient client) {
    var response = client.get().uri("/greeting").exchange();

    response.expectStatus().isOk().expectBody(String.class).isEqualTo("hello");
  }
}
