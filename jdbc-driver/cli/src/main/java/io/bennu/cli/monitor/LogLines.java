package io.bennu.cli.monitor;

import io.bennu.api.activity.Activity;
import io.bennu.cli.Text;
import java.io.PrintWriter;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.SimpleFormatter;
import org.jspecify.annotations.Nullable;

/** Writes each record as one line, whatever its text holds, and only so many of a kind. */
final class LogLines extends Handler {
  /** Of one logger in one period, which starts with the first of them. */
  static final int MAX_LINES = 30;

  private static final int MAX_LINE_LENGTH = 4000;
  private static final int MAX_CAUSES = 4;
  private static final int MAX_FRAMES = 8;
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSS'Z'").withZone(ZoneOffset.UTC);

  private final PrintWriter out;
  private final Executor afterPeriod;
  private final SimpleFormatter messages = new SimpleFormatter();
  private final Map<String, Long> linesByLogger = new LinkedHashMap<>();

  /** The executor runs what it is given one period later. */
  LogLines(PrintWriter out, Executor afterPeriod) {
    this.out = out;
    this.afterPeriod = afterPeriod;
  }

  @Override
  public synchronized void publish(LogRecord record) {
    String logger = String.valueOf(record.getLoggerName());
    long count = linesByLogger.merge(logger, 1L, Long::sum);
    if (count <= MAX_LINES) {
      write(
          record.getInstant(),
          record.getLevel(),
          messages.formatMessage(record) + describe(record.getThrown()));
    }
    if (count == 1) {
      afterPeriod.execute(() -> endPeriod(logger));
    }
  }

  private synchronized void endPeriod(String logger) {
    Long count = linesByLogger.remove(logger);
    if (count != null && count > MAX_LINES) {
      write(
          Instant.now(),
          Level.WARNING,
          "Left out %d more lines of %s.".formatted(count - MAX_LINES, logger));
    }
  }

  private static String describe(@Nullable Throwable thrown) {
    StringBuilder text = new StringBuilder();
    Throwable cause = thrown;
    for (int depth = 1; cause != null; depth++) {
      text.append(" | ").append(cause);
      if (cause.getCause() == null || depth == MAX_CAUSES) {
        Arrays.stream(cause.getStackTrace())
            .limit(MAX_FRAMES)
            .forEach(frame -> text.append(" < ").append(frame));
        break;
      }
      cause = cause.getCause();
    }
    return text.toString();
  }

  /** Some readers of logs also break a line at Unicode's separators. */
  private void write(Instant time, Level level, String message) {
    String text = Text.visible(
        Activity.cut(message, MAX_LINE_LENGTH).replaceAll("[\\s\\p{Zl}\\p{Zp}]+", " "));
    String word = level.intValue() >= Level.SEVERE.intValue()
        ? "ERROR"
        : level.intValue() >= Level.WARNING.intValue() ? "WARN " : "INFO ";
    out.print(TIME.format(time) + " " + word + " " + text + "\n");
    out.flush();
  }

  /** Says what was left out so far. */
  @Override
  public synchronized void flush() {
    List.copyOf(linesByLogger.keySet()).forEach(this::endPeriod);
  }

  @Override
  public void close() {
    flush();
  }
}
