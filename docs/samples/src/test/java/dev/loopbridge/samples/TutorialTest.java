package dev.loopbridge.samples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TutorialTest {
  @ParameterizedTest
  @ValueSource(strings = {"Hello", "Together", "Reactive"})
  void eachProgramPrintsWhatThePageShows(String program) throws Exception {
    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    PrintStream original = System.out;
    System.setOut(new PrintStream(printed, true, UTF_8));
    try {
      Class.forName("shop." + program).getMethod("main", String[].class).invoke(null, (Object)
          new String[0]);
    } finally {
      System.setOut(original);
    }

    assertThat(Files.readString(Path.of("../tutorial.md")))
        .contains("<!-- output: " + program + " -->\n```text\n" + printed.toString(UTF_8) + "```");
  }
}
