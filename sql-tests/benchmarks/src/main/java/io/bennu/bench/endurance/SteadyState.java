package io.bennu.bench.endurance;

import static io.bennu.bench.endurance.Setup.BENNU;

import io.bennu.bench.Workspace;
import io.bennu.bench.results.Figure;
import io.bennu.bench.results.Unit;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** Overwrites a table for many minutes, kills the process, and times its restart. */
@Command(
    name = "steady",
    description = "Overwrites random rows beside gets and scans, then crashes and restarts.",
    sortOptions = false,
    showDefaultValues = true)
final class SteadyState implements Callable<Integer> {
  private static final String GOAL = "Steady state";
  private static final int INTERVALS = 20;
  private static final int QUARTER = INTERVALS / 4;

  /** The second table is this many times smaller, and is written for one interval. */
  private static final int SMALLER = 10;

  private static final double MAX_WRITE_NANOS = 1e9;
  private static final double MAX_RESTART_NANOS = 5e9;
  private static final double MAX_DRIFT = 1.25;

  @Option(names = "--minutes", paramLabel = "M", description = "How long to overwrite.")
  private double minutes = 20;

  @Option(names = "--rows", paramLabel = "N", description = "Rows in the table, of 90 bytes each.")
  private int rows = 10_000_000;

  @Option(names = "--history", paramLabel = "S", description = "The table's HISTORY, in seconds.")
  private int historySeconds = 60;

  @Mixin
  private Setup setup = new Setup();

  @Spec
  @SuppressWarnings("NullAway.Init") // Picocli sets it.
  private CommandSpec spec;

  @Override
  public Integer call() throws IOException, InterruptedException {
    int step = SMALLER * Meters.BATCH_ROWS;
    if (rows < step || rows % step != 0 || minutes <= 0 || historySeconds < 0) {
      throw new ParameterException(
          spec.commandLine(),
          "--rows must be a multiple of %d, --minutes above 0, and --history at least 0"
              .formatted(step));
    }
    PrintWriter out = spec.commandLine().getOut();
    List<Interval> intervals = new ArrayList<>();
    out.println(Interval.HEADER);
    List<Figure> restarts = overwriteAndCrash(rows, INTERVALS, interval -> {
      intervals.add(interval);
      out.println(interval.line());
      out.flush();
    });
    out.println();
    List<Figure> figures = summary(intervals);
    figures.addAll(restarts);
    figures.addAll(overwriteAndCrash(rows / SMALLER, 1, interval -> {}));
    String setting = "%s minutes of random overwrites of %,d rows, with %d seconds of history."
        .formatted(minutes, rows, historySeconds);
    return setup.report(GOAL, setting, figures, out);
  }

  /** Returns the figures of the restart. */
  private List<Figure> overwriteAndCrash(int size, int intervalCount, Consumer<Interval> intervals)
      throws IOException, InterruptedException {
    try (Workspace space = setup.newWorkspace()) {
      Path data = space.folder().resolve("data");
      long nanos = (long) (minutes * 60e9 / INTERVALS);
      Child writer =
          setup.start(space, Overwrites.class.getName(), data, size, historySeconds, nanos);
      long acknowledged = 0;
      for (int done = 0; done < intervalCount; ) {
        Child.Report report = next(writer);
        if (report.name().equals(Overwrites.ACKNOWLEDGED)) {
          acknowledged = report.number(0);
        } else {
          intervals.accept(Interval.of(report));
          done++;
        }
      }
      writer.kill();
      long logBytes = Overwrites.diskBytes(data.resolve("commits").toFile());
      Child.Report restart =
          next(setup.start(space, Restart.class.getName(), data, size, acknowledged));
      Child.require(
          new Meters(size).expected(restart.number(1)).sumOfLastWrites() == restart.number(2),
          "after the restart, some row is not that of its last write");
      String of = "%,d rows".formatted(size);
      return List.of(
          Figure.of("restart after kill -9, " + of, BENNU, (double) restart.number(0), Unit.NANOS)
              .atMost(MAX_RESTART_NANOS, GOAL),
          Figure.of("log files at the kill, " + of, BENNU, (double) logBytes, Unit.BYTES));
    }
  }

  private static Child.Report next(Child child) throws IOException {
    Child.Report report = child.next();
    if (report == null) {
      throw new IOException("the JVM that does the work has failed");
    }
    return report;
  }

  private static List<Figure> summary(List<Interval> all) {
    List<Interval> first = all.subList(0, QUARTER);
    List<Interval> third = all.subList(2 * QUARTER, 3 * QUARTER);
    List<Interval> last = all.subList(3 * QUARTER, INTERVALS);
    double early = over(first, Interval::rowsPerSecond).getAverage();
    double late = over(last, Interval::rowsPerSecond).getAverage();
    double disk = over(last, Interval::diskBytes).getAverage();
    return new ArrayList<>(List.of(
        Figure.of("rows written, first quarter", BENNU, early, Unit.PER_SECOND),
        Figure.of("rows written, last quarter", BENNU, late, Unit.PER_SECOND),
        Figure.of(
            "rows written, slowest interval",
            BENNU,
            (double) over(all, Interval::rowsPerSecond).getMin(),
            Unit.PER_SECOND),
        Figure.of("rows written, first quarter over last", BENNU, early / late, Unit.RATIO)
            .atMost(MAX_DRIFT, GOAL),
        Figure.of(
                "longest write",
                BENNU,
                (double) over(all, Interval::longestWriteNanos).getMax(),
                Unit.NANOS)
            .atMost(MAX_WRITE_NANOS, GOAL),
        Figure.of("disk, last quarter", BENNU, disk, Unit.BYTES),
        Figure.of(
                "disk, last quarter over third",
                BENNU,
                disk / over(third, Interval::diskBytes).getAverage(),
                Unit.RATIO)
            .atMost(MAX_DRIFT, GOAL),
        mean("get, 99th percentile", all, Interval::getNanos),
        mean("get beside a scan, 99th percentile", all, Interval::getBesideScanNanos),
        mean("scan beside the writes", all, Interval::scanNanos)));
  }

  private static Figure mean(String name, List<Interval> all, ToLongFunction<Interval> nanos) {
    return Figure.of(name, BENNU, over(all, nanos).getAverage(), Unit.NANOS);
  }

  private static LongSummaryStatistics over(List<Interval> some, ToLongFunction<Interval> value) {
    return some.stream().mapToLong(value).summaryStatistics();
  }
}
