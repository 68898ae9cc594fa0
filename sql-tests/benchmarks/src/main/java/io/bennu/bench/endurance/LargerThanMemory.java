package io.bennu.bench.endurance;

import static io.bennu.bench.endurance.Setup.BENNU;

import io.bennu.bench.Workspace;
import io.bennu.bench.results.Figure;
import io.bennu.bench.results.Run;
import io.bennu.bench.results.Status;
import io.bennu.bench.results.Unit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** Loads a file many times the size of the heap, and then reads and changes all of it. */
@Command(
    name = "large",
    description = "Loads, queries and changes a table far larger than the heap. "
        + "It needs four times the table's size on disk.",
    sortOptions = false,
    showDefaultValues = true)
final class LargerThanMemory implements Callable<Integer> {
  private static final String GOAL = "Larger than memory";
  private static final String SQLITE = "sqlite";
  private static final double MIN_GIGABYTES = 0.001;
  private static final double MAX_GIGABYTES = 400;

  /** The first pass after a scan also finds the processor's caches cold. */
  private static final double MAX_COOLING = 2;

  /** What a process may have resident beside its heap. */
  private static final double MAX_NATIVE_BYTES = 512 << 20;

  @Option(names = "--gigabytes", paramLabel = "GB", description = "The size of the file to load.")
  private double gigabytes = 10;

  @Mixin
  private Setup setup = new Setup();

  @Spec
  @SuppressWarnings("NullAway.Init") // Picocli sets it.
  private CommandSpec spec;

  private final List<Figure> figures = new ArrayList<>();

  @Override
  public Integer call() throws IOException, InterruptedException, SQLException {
    if (!(gigabytes >= MIN_GIGABYTES && gigabytes <= MAX_GIGABYTES)) {
      throw new ParameterException(
          spec.commandLine(),
          "--gigabytes must be from %s to %s".formatted(MIN_GIGABYTES, MAX_GIGABYTES));
    }
    long customers = (long) (gigabytes * 1e9 / Sales.ROW_BYTES / Sales.SALES_PER_CUSTOMER);
    Sales sales = new Sales(customers * Sales.SALES_PER_CUSTOMER);
    try (Workspace space = setup.newWorkspace()) {
      Path data = space.folder().resolve("data");
      String url = "jdbc:bennu:file:" + data;
      if (load(space, url, sales)) {
        add(Figure.of(
            "disk after the load",
            BENNU,
            (double) Overwrites.diskBytes(data.toFile()),
            Unit.BYTES));
        Child steps = setup.start(space, LargeSteps.class.getName(), url, sales.rows());
        follow(steps, BENNU);
        addPeak("the other steps", steps);
      }
    }
    try (Workspace space = setup.newWorkspace()) {
      Path file = space.folder().resolve("sqlite.db");
      follow(setup.start(space, SqliteGets.class.getName(), file, sales.rows()), SQLITE);
    }
    Optional<Figure> scattered = find(LargeSteps.SCATTERED_GET, BENNU);
    addRatio(scattered, find(LargeSteps.SCATTERED_GET, SQLITE), "SQLite's", 1);
    for (String afterScan : LargeSteps.HOT_GETS_AFTER_SCANS) {
      addRatio(find(afterScan, BENNU), find(LargeSteps.HOT_GET, BENNU), "before", MAX_COOLING);
    }
    String setting = "%,d rows, from %s GB of CSV in no order.".formatted(sales.rows(), gigabytes);
    return setup.report(GOAL, setting, figures, spec.commandLine().getOut());
  }

  private boolean load(Workspace space, String url, Sales sales)
      throws IOException, InterruptedException, SQLException {
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      statement.execute("CREATE TABLE sale " + Sales.COLUMNS);
    }
    Path file = space.folder().resolve("sales.csv");
    sales.writeCsv(file);
    long start = System.nanoTime();
    Child load = setup.start(space, "io.bennu.cli.Main", "load", url, "sale", file);
    boolean loaded = load.succeeds();
    add(
        loaded
            ? Figure.of("load", BENNU, (double) (System.nanoTime() - start), Unit.NANOS)
            : failed("load", BENNU));
    addPeak("load", load);
    Files.delete(file);
    return loaded;
  }

  private void follow(Child child, String contestant) throws IOException, InterruptedException {
    for (Child.Report step = child.next(); step != null; step = child.next()) {
      add(
          step.numbers().isEmpty()
              ? failed(step.name(), contestant)
              : Figure.of(step.name(), contestant, (double) step.number(0), Unit.NANOS));
    }
    if (!child.succeeds()) {
      add(failed("the remaining steps", contestant));
    }
  }

  private static Figure failed(String operation, String contestant) {
    return Figure.missing(operation, contestant, Status.FAILED, "Failed");
  }

  private void addPeak(String of, Child ended) {
    if (ended.peakBytes() > 0) {
      add(Figure.of("peak resident memory, " + of, BENNU, (double) ended.peakBytes(), Unit.BYTES)
          .atMost(((long) setup.heapMegabytes << 20) + MAX_NATIVE_BYTES, GOAL));
    }
  }

  private Optional<Figure> find(String operation, String contestant) {
    return new Run(GOAL, "", figures).find(operation, contestant).filter(Figure::hasValue);
  }

  private void addRatio(Optional<Figure> own, Optional<Figure> other, String over, double most) {
    if (own.isPresent() && other.isPresent()) {
      double ratio = own.get().value() / other.get().value();
      add(Figure.of(own.get().operation() + ", over " + over, BENNU, ratio, Unit.RATIO)
          .atMost(most, GOAL));
    }
  }

  private void add(Figure figure) {
    figures.add(figure);
    spec.commandLine()
        .getErr()
        .printf("%s: %s%n", figure.operation(), Setup.valueOf(figure))
        .flush();
  }
}
