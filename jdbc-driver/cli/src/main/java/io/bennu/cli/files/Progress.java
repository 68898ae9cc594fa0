package io.bennu.cli.files;

import io.bennu.cli.Streams;
import io.bennu.cli.Text;
import java.io.PrintWriter;
import me.tongfei.progressbar.DelegatingProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option for a progress bar, and the bars that it makes. */
public final class Progress {
  private static final int WIDTH = 79;
  private static final int REFRESH_MILLIS = 200;

  /** One stage of the work. Closing it takes the bar off the screen. */
  public interface Bar extends AutoCloseable {
    void stepTo(long done);

    @Override
    default void close() {}
  }

  private final Streams streams;

  @Option(
      names = "--progress",
      negatable = true,
      description = "Show a progress bar; by default, if standard error is a terminal.")
  @Nullable
  Boolean shown;

  public Progress(Streams streams) {
    this.streams = streams;
  }

  /** A bar that counts bytes. The total is -1 if it is not known. */
  public Bar bytes(String task, long total) {
    return start(task, total, " KB", 1 << 10);
  }

  /** A bar that counts rows. The total is -1 if it is not known. */
  public Bar rows(String task, long total) {
    return start(task, total, " rows", 1);
  }

  /** Prints a line of text, over a bar if there is one. */
  public void println(String line) {
    streams.err().println((Boolean.TRUE.equals(shown) ? erasure() : "") + Text.visible(line));
  }

  private static String erasure() {
    return "\r" + " ".repeat(WIDTH) + "\r";
  }

  private Bar start(String task, long total, String unit, long unitSize) {
    if (shown == null) {
      shown = streams.errIsTerminal();
    }
    if (!shown) {
      return done -> {};
    }
    PrintWriter err = streams.err();
    ProgressBar bar = new ProgressBarBuilder()
        .setTaskName(task)
        .setInitialMax(total)
        .setUnit(unit, unitSize)
        .setStyle(ProgressBarStyle.ASCII)
        .setUpdateIntervalMillis(REFRESH_MILLIS)
        .setConsumer(
            new DelegatingProgressBarConsumer(line -> err.append("\r" + line).flush(), WIDTH))
        .build();
    return new Bar() {
      @Override
      public void stepTo(long done) {
        bar.stepTo(done);
      }

      @Override
      public void close() {
        bar.close();
        err.append(erasure()).flush();
      }
    };
  }
}
