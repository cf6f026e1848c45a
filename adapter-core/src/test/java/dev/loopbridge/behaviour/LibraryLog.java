package dev.loopbridge.behaviour;

import dev.loopbridge.contract.Journal;
import java.util.List;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;

/** Collects what the library logs at one level, until it is closed. */
public final class LibraryLog extends Handler implements AutoCloseable {
  private static final Logger LOGGER = Logger.getLogger("dev.loopbridge");

  private final Journal<LogRecord> records = new Journal<>();
  private final Level previous = LOGGER.getLevel();

  private LibraryLog() {}

  /** {@code System.Logger}'s DEBUG is {@link Level#FINE} here. */
  public static LibraryLog at(Level level) {
    LibraryLog log = new LibraryLog();
    log.setLevel(level);
    LOGGER.setLevel(level);
    LOGGER.addHandler(log);
    return log;
  }

  /** Blocks until a message contains {@code text}, and returns that message. */
  public String blockUntilMessageWith(String text) {
    records.blockUntil(text, all -> !messagesWith(text).isEmpty());
    return messagesWith(text).get(0);
  }

  public List<String> messagesWith(String text) {
    return records.entries().stream()
        .map(LogRecord::getMessage)
        .filter(message -> message.contains(text))
        .toList();
  }

  public void blockUntilLogged(Throwable error) {
    records.blockUntil(
        error.toString(), all -> all.stream().anyMatch(entry -> entry.getThrown() == error));
  }

  @Override
  public void publish(LogRecord entry) {
    if (entry.getLevel().equals(getLevel())) {
      records.add(entry);
    }
  }

  @Override
  public void flush() {}

  @Override
  public void close() {
    LOGGER.removeHandler(this);
    LOGGER.setLevel(previous);
  }
}
