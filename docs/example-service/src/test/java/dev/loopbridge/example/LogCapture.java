package dev.loopbridge.example;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.AppenderBase;
import org.slf4j.LoggerFactory;

/** Records what is logged, on any thread, until it is closed. */
final class LogCapture extends AppenderBase<ILoggingEvent> implements AutoCloseable {
  record Line(String traceId, String message) {
    boolean startsWith(String prefix) {
      return message.startsWith(prefix);
    }
  }

  final Journal<Line> lines = new Journal<>();
  private final Logger root = (Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME);

  LogCapture() {
    start();
    root.addAppender(this);
  }

  @Override
  protected void append(ILoggingEvent event) {
    String cause = ThrowableProxyUtil.asString(event.getThrowableProxy());
    lines.add(
        new Line(event.getMDCPropertyMap().get("traceId"), event.getFormattedMessage() + cause));
  }

  @Override
  public void close() {
    root.detachAppender(this);
  }
}
