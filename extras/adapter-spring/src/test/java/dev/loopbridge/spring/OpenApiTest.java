package dev.loopbridge.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.springframework.http.MediaType.TEXT_EVENT_STREAM_VALUE;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.loopbridge.Output;
import io.swagger.v3.core.util.Json;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.http.HttpStatus;
import org.springframework.http.codec.ServerSentEvent;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Flux;

class OpenApiTest extends WebFixture {
  public record Price(String sku, int cents) {}

  @RestController
  @RequestMapping("/twins")
  @Suspending
  static class Twins {
    @GetMapping("/list/output")
    void list(@RequestParam String sku, Output<Price> out) {}

    @GetMapping("/list/flux")
    Flux<Price> list(@RequestParam String sku) {
      return Flux.empty();
    }

    @PostMapping(path = "/events/output", produces = TEXT_EVENT_STREAM_VALUE)
    @ResponseStatus(HttpStatus.ACCEPTED)
    @ApiResponse(responseCode = "202", description = "The changes")
    void events(Output<ServerSentEvent<Price>> out, @RequestBody Price price) {}

    @PostMapping(path = "/events/flux", produces = TEXT_EVENT_STREAM_VALUE)
    @ResponseStatus(HttpStatus.ACCEPTED)
    @ApiResponse(responseCode = "202", description = "The changes")
    Flux<ServerSentEvent<Price>> events(@RequestBody Price price) {
      return Flux.empty();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"list", "events"})
  void handlerThatTakesAnOutputIsDescribedAsItsFluxTwin(String twin) throws Exception {
    var paths = Json.mapper()
        .readTree(client.get("/v3/api-docs").substring("200 ".length()))
        .get("paths");
    paths
        .findParents("operationId")
        .forEach(operation -> ((ObjectNode) operation).remove("operationId"));

    var described = paths.get("/twins/" + twin + "/output");
    assertThat(described.toString())
        .isEqualTo(paths.get("/twins/" + twin + "/flux").toString());
    assertThat(described.findValue("responses").toString()).contains("array", "Price");
  }
}
