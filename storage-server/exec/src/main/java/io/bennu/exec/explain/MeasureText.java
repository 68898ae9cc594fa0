package io.bennu.exec.explain;

import io.bennu.api.admin.Measures;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** How EXPLAIN ANALYZE words an operator's figures. */
public final class MeasureText {
  private static final List<String> UNITS = List.of("KB", "MB", "GB", "TB");

  private MeasureText() {}

  /** For the end of the operator's line; empty if it has no figures. */
  static String summary(Measures measures) {
    return measures.runs() == 0
        ? ""
        : " (" + rowsIn(measures.rows(), measures.nanos())
            + (measures.runs() == 1 ? "" : ", " + measures.runs() + " runs") + ")";
  }

  public static String rowsIn(long rows, long nanos) {
    return String.format(Locale.ROOT, "%s in %.2f ms", rows(rows), nanos / 1e6);
  }

  static List<String> details(Measures measures) {
    List<String> lines = new ArrayList<>();
    if (measures.readRows() > 0 || measures.skippedRows() > 0) {
      lines.add("read %s, %s; skipped %s, %s"
          .formatted(
              rows(measures.readRows()),
              bytes(measures.readBytes()),
              rows(measures.skippedRows()),
              bytes(measures.skippedBytes())));
    }
    if (measures.spilledBytes() > 0) {
      lines.add("spilled " + bytes(measures.spilledBytes()) + " to disk");
    }
    return lines;
  }

  private static String rows(long count) {
    return count + (count == 1 ? " row" : " rows");
  }

  private static String bytes(long count) {
    if (count < 1024) {
      return count + " bytes";
    }
    int power = Math.min(UNITS.size(), (Long.SIZE - 1 - Long.numberOfLeadingZeros(count)) / 10);
    return String.format(
        Locale.ROOT, "%.1f %s", (double) count / (1L << (10 * power)), UNITS.get(power - 1));
  }
}
