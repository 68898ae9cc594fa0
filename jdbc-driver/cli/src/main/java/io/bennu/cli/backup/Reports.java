package io.bennu.cli.backup;

import io.bennu.api.admin.CheckReport;
import io.bennu.api.error.SqlError;
import io.bennu.api.type.TemporalText;
import io.bennu.cli.Streams;
import io.bennu.cli.Text;
import java.io.IOException;
import java.time.Instant;
import java.util.Locale;

/** What the three commands print. */
final class Reports {
  private static final int KB = 1 << 10;
  private static final int MB = 1 << 20;

  private Reports() {}

  static void println(Streams streams, String line) throws IOException {
    streams.out().append(Text.visible(line)).append('\n').flush();
  }

  /** Prints a line for each problem and then fails, or else one line that says all is well. */
  static void print(Streams streams, CheckReport report) throws IOException {
    requireClean(streams, report);
    println(
        streams,
        String.format(
            Locale.ROOT,
            "No damage found in %s, %,d %s, %s and %s.",
            Text.count(report.tables(), "table"),
            report.indexes(),
            report.indexes() == 1 ? "index" : "indexes",
            Text.count(report.rows(), "row"),
            size(report.bytes())));
  }

  /** The same for a backup, of which only bytes are counted. */
  static void printForBackup(Streams streams, CheckReport report) throws IOException {
    requireClean(streams, report);
    println(streams, "No damage found in the backup's " + size(report.bytes()) + ".");
  }

  private static void requireClean(Streams streams, CheckReport report) throws IOException {
    for (String problem : report.problems()) {
      println(streams, problem);
    }
    if (!report.isClean()) {
      throw SqlError.DAMAGED_DATA.with(
          "The check found " + Text.count(report.problemCount(), "problem")
              + (report.problemCount() > report.problems().size()
                  ? ", and lists the first " + report.problems().size() + "."
                  : "."));
    }
  }

  static String size(long bytes) {
    if (bytes < KB) {
      return Text.count(bytes, "byte");
    }
    return bytes < MB
        ? String.format(Locale.ROOT, "%,.1f KB", (double) bytes / KB)
        : String.format(Locale.ROOT, "%,.1f MB", (double) bytes / MB);
  }

  static String time(Instant time) {
    return TemporalText.format(time) + " UTC";
  }
}
