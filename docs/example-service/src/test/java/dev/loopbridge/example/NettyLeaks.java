package dev.loopbridge.example;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loopbridge.example.LogCapture.Line;
import io.netty.buffer.ByteBufAllocator;
import io.netty.util.ResourceLeakDetector;
import java.util.List;
import java.util.UUID;

/**
 * Finds the buffers that leak while it is open. Netty logs a leak only once the collector has found
 * the buffer and another is allocated, so this leaks a canary and goes on until that is logged.
 */
final class NettyLeaks implements AutoCloseable {
  private static final String CANARY = "a canary, leaked on purpose: ";

  private final LogCapture log;

  NettyLeaks() {
    assertThat(ResourceLeakDetector.getLevel()).isEqualTo(ResourceLeakDetector.Level.PARANOID);
    flush();
    log = new LogCapture();
  }

  /** Returns what was logged of buffers that were never released, or were released twice. */
  List<String> reports() {
    flush();
    return log.lines.all().stream()
        .map(Line::message)
        .filter(message -> message.startsWith("LEAK") || message.contains("IllegalReferenceCount"))
        .filter(message -> !message.contains(CANARY))
        .toList();
  }

  @Override
  public void close() {
    log.close();
  }

  /** Whatever was collected together with the first canary is logged before the second. */
  private static void flush() {
    leakACanary();
    leakACanary();
  }

  private static void leakACanary() {
    String canary = CANARY + UUID.randomUUID();
    try (var log = new LogCapture()) {
      ByteBufAllocator.DEFAULT.buffer(1).touch(canary);
      int collections = 0;
      while (log.lines.matching(line -> line.message().contains(canary)).isEmpty()) {
        assertThat(collections++).as("collections that missed the canary").isLessThan(100);
        System.gc();
        ByteBufAllocator.DEFAULT.buffer(1).release();
      }
    }
  }
}
