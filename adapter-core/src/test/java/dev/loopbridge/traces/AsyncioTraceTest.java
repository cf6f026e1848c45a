package dev.loopbridge.traces;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs programs that were recorded on CPython's asyncio; see asyncio-traces/README.md. */
class AsyncioTraceTest {
  private static final Path RECORDED = Path.of("src/test/resources/asyncio-traces");

  @ParameterizedTest(name = "{0}")
  @MethodSource("scenarios")
  void givesTheTraceThatAsyncioGives(Scenario scenario) {
    assertThat(Interpreter.trace(scenario.program()))
        .as("%s: %s", scenario.name(), scenario.program().json())
        .isEqualTo(scenario.trace());
  }

  static List<Scenario> scenarios() throws IOException {
    String chosen = System.getProperty("traces");
    List<Path> files = chosen != null
        ? List.of(Path.of(chosen))
        : List.of(RECORDED.resolve("named.jsonl"), RECORDED.resolve("random.jsonl"));
    List<Scenario> scenarios = new ArrayList<>();
    for (Path file : files) {
      Files.readAllLines(file).forEach(line -> scenarios.add(Scenario.parse(line)));
    }
    return scenarios;
  }

  /** A program and its trace, whose last line is the outcome of the run. */
  record Scenario(String name, Form program, List<Interpreter.Line> trace) {
    static Scenario parse(String text) {
      JsonObject json = JsonParser.parseString(text).getAsJsonObject();
      List<Interpreter.Line> trace = new ArrayList<>();
      json.getAsJsonArray("trace").forEach(line -> trace.add(line(line)));
      trace.add(line(json.get("outcome")));
      return new Scenario(
          json.get("name").getAsString(), new Form(json.getAsJsonArray("program")), trace);
    }

    private static Interpreter.Line line(JsonElement json) {
      JsonArray pair = json.getAsJsonArray();
      return new Interpreter.Line(pair.get(0).getAsLong(), pair.get(1).getAsString());
    }

    @Override
    public String toString() {
      return name;
    }
  }
}
