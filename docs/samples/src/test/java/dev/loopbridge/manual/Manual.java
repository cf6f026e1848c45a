package dev.loopbridge.manual;

import java.io.IOException;
import java.net.URI;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Checks README.md and the pages under docs against the code and against each other.
 *
 * <p>A page names each Java block in a comment, {@code <!-- sample: NAME -->}. The block must equal
 * the lines between {@code // sample: NAME} and {@code // end sample} in a source file under docs,
 * indentation aside. Samples may nest. A block that shows a whole file under docs names it instead, as
 * {@code <!-- file: PATH -->}.
 */
final class Manual {
  private static final Pattern SAMPLE_START = Pattern.compile("\\s*// sample: (\\S+)\\s*");
  private static final Pattern SAMPLE_END = Pattern.compile("\\s*// end sample\\s*");

  private final Path root;
  private final Map<String, List<String>> samples = new HashMap<>();
  private final List<String> faults = new ArrayList<>();

  private Manual(Path root) {
    this.root = root;
  }

  /** Returns one message for each fault in the manual of the project at {@code root}. */
  static List<String> faults(Path root) throws IOException {
    Manual manual = new Manual(root);
    for (Path source : manual.filesUnderDocs(".java")) {
      manual.readSamples(source);
    }
    List<Path> pages = manual.filesUnderDocs(".md");
    if (Files.exists(root.resolve("README.md"))) {
      pages.add(root.resolve("README.md"));
    }
    for (Path file : pages) {
      Page page = Page.read(file);
      for (Page.CodeBlock block : page.codeBlocks()) {
        manual.checkBlock(file, block);
      }
      for (String link : page.links()) {
        manual.checkLink(file, link);
      }
    }
    return manual.faults;
  }

  private void readSamples(Path source) throws IOException {
    Deque<List<String>> open = new ArrayDeque<>();
    for (String line : Files.readAllLines(source)) {
      Matcher start = SAMPLE_START.matcher(line);
      if (start.matches()) {
        open.push(new ArrayList<>());
        if (samples.put(start.group(1), open.peek()) != null) {
          report(source, "there is already a sample called " + start.group(1));
        }
      } else if (!SAMPLE_END.matcher(line).matches()) {
        open.forEach(sample -> sample.add(line));
      } else if (open.poll() == null) {
        report(source, "a sample ends without having started");
      }
    }
    if (!open.isEmpty()) {
      report(source, "a sample never ends");
    }
  }

  private void checkBlock(Path page, Page.CodeBlock block) throws IOException {
    if (block.sample() != null && Files.isRegularFile(root.resolve("docs/" + block.sample()))) {
      samples.put(block.sample(), Files.readAllLines(root.resolve("docs/" + block.sample())));
    }
    String shown = dedent(block.code().lines().toList());
    if (block.sample() == null) {
      report(page, "this Java block needs <!-- sample: NAME --> before it:\n" + shown);
    } else if (!samples.containsKey(block.sample())) {
      report(page, "no source under docs has the sample " + block.sample());
    } else {
      String tested = dedent(samples.get(block.sample()));
      if (!shown.equals(tested)) {
        report(page, "the sample " + block.sample() + " has drifted; it should read:\n" + tested);
      }
    }
  }

  private void checkLink(Path page, String link) throws IOException {
    URI uri = URI.create(link);
    if (uri.isAbsolute()) {
      return;
    }
    Path target = uri.getPath().isEmpty() ? page : page.resolveSibling(uri.getPath());
    if (!Files.exists(target)) {
      report(page, "the link " + link + " leads to no file");
    } else if (uri.getFragment() != null
        && target.toString().endsWith(".md")
        && !Page.read(target).anchors().contains(uri.getFragment())) {
      report(page, "the link " + link + " leads to no heading");
    }
  }

  private void report(Path file, String fault) {
    faults.add(root.relativize(file) + ": " + fault);
  }

  private static String dedent(List<String> lines) {
    return String.join("\n", lines).stripTrailing().stripIndent().replaceFirst("^\n+", "");
  }

  private List<Path> filesUnderDocs(String suffix) throws IOException {
    List<Path> files = new ArrayList<>();
    Files.walkFileTree(root.resolve("docs"), new SimpleFileVisitor<>() {
      @Override
      public FileVisitResult preVisitDirectory(Path directory, BasicFileAttributes attributes) {
        return directory.endsWith("target")
            ? FileVisitResult.SKIP_SUBTREE
            : FileVisitResult.CONTINUE;
      }

      @Override
      public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
        if (file.toString().endsWith(suffix)) {
          files.add(file);
        }
        return FileVisitResult.CONTINUE;
      }
    });
    return files;
  }
}
