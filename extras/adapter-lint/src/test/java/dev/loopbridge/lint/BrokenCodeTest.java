package dev.loopbridge.lint;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loopbridge.lint.Javac.Message;
import dev.loopbridge.lint.Javac.Result;
import dev.loopbridge.lint.Javac.Source;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import javax.tools.Diagnostic;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Code that does not compile gets javac's errors, and never makes the plugin fail. */
class BrokenCodeTest {
  private static final int ROUNDS = Integer.getInteger("lint.rounds", 8);
  private static final Pattern NAME =
      Pattern.compile("(?<![\\w\"])[A-Za-z]\\w*(?=[.(),;:>]| \\w+[,)])");
  private static final Pattern KEYWORD =
      Pattern.compile("break|continue|return|this|class|null|try|int|void|default");

  @TempDir
  Path output;

  /** Swaps names, since javac stops before it calls the plugin if a file does not parse. */
  @ParameterizedTest
  @MethodSource("dev.loopbridge.lint.Cases#files")
  void casesWithNamesSwappedAtRandom(Path file) throws IOException {
    String text = Source.read(file).text;
    int brokenYetChecked = 0;
    for (int seed = 0; seed < ROUNDS; seed++) {
      Source broken = new Source(file.getFileName().toString(), swapNames(text, new Random(seed)));
      List<Message> messages =
          persistentJavac().compile(Cases.withSupport(broken)).messages();

      assertThat(messages)
          .as("seed %d", seed)
          .noneMatch(message -> message.isOurs() && message.kind() == Diagnostic.Kind.NOTE);
      if (messages.stream().map(Message::isOurs).distinct().count() == 2) {
        brokenYetChecked++;
      }
    }
    assertThat(brokenYetChecked).isPositive();
  }

  @Test
  void unresolvedNamesGetNoFindingsOnTopOfJavacs() {
    Result result = persistentJavac().compile(new Source("A.java", """
        import static dev.loopbridge.Async.*;

        class A extends Missing {
          @Unknown(missing)
          void run(reactor.core.publisher.Mono<Gone> work) throws Exception {
            sleep(null);
            toThraed(() -> work.block());
            missing.save().then();
            for (var item : missing()) { break nowhere; }
            try { sleep(null); } catch (Gone | Lost e) { throw missing; } finally { new Gone() {}; }
          }
        }
        """));

    assertThat(result.messages()).isNotEmpty().noneMatch(Message::isOurs);
  }

  @Test
  void cyclicInheritanceIsLeftToJavac() {
    Result result = persistentJavac()
        .compile(
            new Source("A.java", "class A extends B { void a() { b(); } } class B extends A {}"));

    assertThat(result.messages()).isNotEmpty().noneMatch(Message::isOurs);
  }

  @Test
  void fileThatDoesNotParseIsLeftToJavac() {
    Result result = persistentJavac()
        .compile(
            new Source("A.java", "class A { void a() { try { dev.loopbridge.Async.sleep( } catch"));

    assertThat(result.messages()).isNotEmpty().noneMatch(Message::isOurs);
  }

  /** As under Error Prone, javac goes on after an error, and so shows the plugin the most. */
  private Javac persistentJavac() {
    return new Javac(output).with("--should-stop=ifError=FLOW");
  }

  private static String swapNames(String text, Random random) {
    int start = text.indexOf("extends Shop");
    List<MatchResult> names = NAME.matcher(text)
        .region(start, text.length())
        .results()
        .filter(name -> !KEYWORD.matcher(name.group()).matches())
        .toList();
    StringBuilder swapped = new StringBuilder(text);
    for (int i = names.size() - 1; i >= 0; i--) {
      if (random.nextInt(10) == 0) {
        String other = names.get(random.nextInt(names.size())).group();
        swapped.replace(names.get(i).start(), names.get(i).end(), other);
      }
    }
    return swapped.toString();
  }
}
