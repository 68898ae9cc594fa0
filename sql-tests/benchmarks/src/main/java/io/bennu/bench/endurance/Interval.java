package io.bennu.bench.endurance;

import io.bennu.bench.results.Unit;

/** What was measured in one stretch of the overwrites. The gets' times are 99th percentiles. */
record Interval(
    long rowsPerSecond,
    long longestWriteNanos,
    long diskBytes,
    long getNanos,
    long getBesideScanNanos,
    long scanNanos) {
  static final String HEADER = """
      | Rows written | Longest write | Disk | Get, p99 | Beside a scan | Scan |
      |--:|--:|--:|--:|--:|--:|""";

  static Interval of(Child.Report report) {
    return new Interval(
        report.number(0),
        report.number(1),
        report.number(2),
        report.number(3),
        report.number(4),
        report.number(5));
  }

  void report() {
    Child.report(
        Overwrites.INTERVAL,
        rowsPerSecond,
        longestWriteNanos,
        diskBytes,
        getNanos,
        getBesideScanNanos,
        scanNanos);
  }

  /** A line of the table under the {@link #HEADER}. */
  String line() {
    return "| %s | %s | %s | %s | %s | %s |"
        .formatted(
            Unit.PER_SECOND.format((double) rowsPerSecond),
            Unit.NANOS.format((double) longestWriteNanos),
            Unit.BYTES.format((double) diskBytes),
            Unit.NANOS.format((double) getNanos),
            Unit.NANOS.format((double) getBesideScanNanos),
            Unit.NANOS.format((double) scanNanos));
  }
}
