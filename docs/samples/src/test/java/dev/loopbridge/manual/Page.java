package dev.loopbridge.manual;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.commonmark.ext.heading.anchor.IdGenerator;
import org.commonmark.node.AbstractVisitor;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.node.Heading;
import org.commonmark.node.HtmlBlock;
import org.commonmark.node.Image;
import org.commonmark.node.Link;
import org.commonmark.node.Node;
import org.commonmark.parser.Parser;
import org.commonmark.renderer.text.TextContentRenderer;
import org.jspecify.annotations.Nullable;

/** The parts of a Markdown page that can go stale. */
record Page(List<CodeBlock> codeBlocks, List<String> links, List<String> anchors) {
  private static final Pattern SAMPLE_MARK =
      Pattern.compile("\\s*<!-- (?:sample|file): (\\S+) -->\\s*");

  record CodeBlock(@Nullable String sample, String code) {}

  static Page read(Path file) throws IOException {
    Page page = new Page(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    IdGenerator ids = IdGenerator.builder().build();
    Parser.builder().build().parse(Files.readString(file)).accept(new AbstractVisitor() {
      @Override
      public void visit(FencedCodeBlock block) {
        String sample = sampleNamedBy(block.getPrevious());
        if (sample != null || block.getInfo().matches("(?i)java\\b.*")) {
          page.codeBlocks.add(new CodeBlock(sample, block.getLiteral()));
        }
      }

      @Override
      public void visit(Link link) {
        page.links.add(link.getDestination());
        visitChildren(link);
      }

      @Override
      public void visit(Image image) {
        page.links.add(image.getDestination());
      }

      @Override
      public void visit(Heading heading) {
        page.anchors.add(ids.generateId(TextContentRenderer.builder().build().render(heading)));
        visitChildren(heading);
      }
    });
    return page;
  }

  private static @Nullable String sampleNamedBy(@Nullable Node node) {
    Matcher mark = SAMPLE_MARK.matcher(node instanceof HtmlBlock html ? html.getLiteral() : "");
    return mark.matches() ? mark.group(1) : null;
  }
}
