package dev.loopbridge.manual;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ManualTest {
  @TempDir
  Path project;

  @BeforeEach
  void writeNestedSamples() throws IOException {
    Files.createDirectory(project.resolve("docs"));
    write(
        "docs/Code.java",
        "  // sample: outer",
        "  if (ready) {",
        "    // sample: inner",
        "    go();",
        "    // end sample",
        "  }",
        "  // end sample");
  }

  @Test
  void ourPagesMatchTheirSamplesAndTheirLinksHold() throws IOException {
    assertThat(Manual.faults(Path.of("../.."))).isEmpty();
  }

  @Test
  void blocksMayDifferFromTheirSamplesInIndentationAlone() throws IOException {
    write("docs/a.md", "<!-- sample: outer -->", "```java", "if (ready) {", "  go();", "}", "```");
    write("README.md", "Then:", "<!-- sample: inner -->", "```java", "go();", "```");
    assertThat(Manual.faults(project)).isEmpty();
  }

  @Test
  void driftedBlockIsAFault() throws IOException {
    write("README.md", "<!-- sample: inner -->", "```java", "stop();", "```");
    assertOnlyFault("README.md: the sample inner has drifted; it should read:\ngo();");
  }

  @Test
  void driftedFileIsAFault() throws IOException {
    write("docs/pom.xml", "<new/>");
    write("docs/a.md", "<!-- file: pom.xml -->", "```xml", "<old/>", "```");
    assertOnlyFault("pom.xml has drifted");
  }

  @Test
  void unmarkedBlockIsAFault() throws IOException {
    write("docs/a.md", "```java", "go();", "```");
    assertOnlyFault("needs <!-- sample: NAME -->");
  }

  @Test
  void unknownSampleIsAFault() throws IOException {
    write("docs/a.md", "<!-- sample: gone -->", "```java", "go();", "```");
    assertOnlyFault("no source under docs has the sample gone");
  }

  @Test
  void twoSamplesOfOneNameAreAFault() throws IOException {
    write("docs/More.java", "// sample: inner", "// end sample");
    assertOnlyFault("already a sample called inner");
  }

  @Test
  void linkToAMissingFileIsAFault() throws IOException {
    write("README.md", "[here](docs/Code.java), [gone](docs/gone.md), [far](https://example.org)");
    assertOnlyFault("docs/gone.md leads to no file");
  }

  @Test
  void linkToAMissingHeadingIsAFault() throws IOException {
    write("docs/a.md", "## Using `within`, twice", "[here](#using-within-twice) [gone](a.md#gone)");
    assertOnlyFault("a.md#gone leads to no heading");
  }

  private void write(String file, String... lines) throws IOException {
    Files.write(project.resolve(file), List.of(lines));
  }

  private void assertOnlyFault(String text) throws IOException {
    assertThat(Manual.faults(project)).singleElement().asString().contains(text);
  }
}
