package dev.loopbridge.lint;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicContainer.dynamicContainer;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.loopbridge.lint.Javac.Message;
import dev.loopbridge.lint.Javac.Source;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.tools.Diagnostic;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * Compiles each file in src/test/resources/cases, and makes a test of each member of its class that
 * is not private. A line that ends in {@code // error: TEXT} or {@code // warning: TEXT} must get
 * that finding, with TEXT in its message. No other line may get any.
 */
class RulesTest {
  private static final Pattern MEMBER =
      Pattern.compile("  (?!private)(?:\\w.*? )?(?:class (\\w+).*|(\\w+)\\(.*[{(),])(?: //.*)?");
  private static final Pattern MARK = Pattern.compile("// (error|warning): (.+)");

  private record Case(String name, int firstLine, int lastLine, List<Message> expected) {}

  @TestFactory
  List<DynamicNode> eachCaseGetsExactlyItsMarkedFindings(@TempDir Path output) throws IOException {
    List<DynamicNode> files = new ArrayList<>();
    for (Path file : Cases.files()) {
      Source source = Source.read(file);
      List<Message> found = new Javac(output).compile(Cases.withSupport(source)).messages();
      String name = file.getFileName().toString();
      assertThat(found).allMatch(message -> message.isOurs() && message.file().equals(name));
      files.add(dynamicContainer(
          name,
          casesIn(file).stream().map(each -> dynamicTest(each.name(), () -> verify(each, found)))));
    }
    return files;
  }

  @Test
  void eachFileHasAsManyCorrectLookAlikesAsFaults() throws IOException {
    for (Path file : Cases.files()) {
      List<Case> cases = casesIn(file);
      long faults = cases.stream().filter(each -> !each.expected().isEmpty()).count();
      assertThat(faults).as("faults in %s", file).isBetween(1L, cases.size() / 2L);
    }
  }

  private static void verify(Case tested, List<Message> inFile) {
    List<Message> found = inFile.stream()
        .filter(
            message -> message.line() >= tested.firstLine() && message.line() <= tested.lastLine())
        .toList();
    assertThat(found.stream().map(Message::where))
        .as("%s: %s", tested.name(), found)
        .containsExactlyElementsOf(
            tested.expected().stream().map(Message::where).toList());
    for (int i = 0; i < found.size(); i++) {
      assertThat(found.get(i).text())
          .as(tested.name())
          .contains(tested.expected().get(i).text());
    }
  }

  /** The cases cover every line: each runs up to the next, and so has its private helpers. */
  private static List<Case> casesIn(Path file) {
    List<String> lines = Source.read(file).text.lines().toList();
    List<Case> cases = new ArrayList<>();
    List<Message> expected = new ArrayList<>();
    String name = null;
    int first = 1;
    for (int line = 1; line <= lines.size(); line++) {
      Matcher member = MEMBER.matcher(lines.get(line - 1));
      if (member.matches()) {
        if (name != null) {
          cases.add(new Case(name, first, line - 1, List.copyOf(expected)));
          expected.clear();
          first = line;
        }
        name = member.group(1) != null ? member.group(1) : member.group(2);
      }
      Matcher mark = MARK.matcher(lines.get(line - 1));
      if (mark.find()) {
        Diagnostic.Kind kind = Diagnostic.Kind.valueOf(mark.group(1).toUpperCase(Locale.ROOT));
        expected.add(new Message(file.getFileName().toString(), line, kind, mark.group(2)));
      }
    }
    cases.add(new Case(name, first, lines.size(), expected));
    return cases;
  }
}
