package io.bennu.bench.workload;

import static java.util.stream.Collectors.joining;

import io.bennu.bench.client.Arena;
import io.bennu.bench.client.FirstQuery;
import io.bennu.bench.client.Kind;
import io.bennu.bench.client.Measurement;
import io.bennu.bench.client.Operation;
import io.bennu.bench.client.Order;
import io.bennu.bench.client.Processes;
import io.bennu.bench.client.Results;
import io.bennu.bench.client.Suite;
import io.bennu.bench.client.Timing;
import io.bennu.bench.client.WrongAnswer;
import io.bennu.bench.dialect.Dialect;
import io.bennu.bench.dialect.Feature;
import io.bennu.bench.dialect.Table;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Locale;
import org.postgresql.PGConnection;

/** Whole processes: a first query, and the loader of a CSV file. */
record Commands(Arena arena) {
  private static final Operation START = Operation.of("start-up, through JDBC", Kind.START);
  private static final Operation START_COMMAND =
      Operation.of("start-up, bennu sql", Kind.START, Feature.COMMAND_LINE);
  private static final Operation FILE = Operation.of("load a CSV file", Kind.LOAD, Feature.LOADER);

  static final Suite SUITE = new Suite(
      "processes",
      List.of(START, START_COMMAND, FILE),
      (arena, results) -> new Commands(arena).run(results));

  private static final Table TABLE = MetricRows.metrics(Arena.PREFIX + "file");
  private static final String QUERY = "SELECT 1";
  private static final int BOXES_OF_STARTS = 8;

  private void run(Results results) throws SQLException {
    Order order = arena.order();
    String url = order.urlForProcesses();
    results.measure(START, () -> start(order.java(), FirstQuery.class.getName(), url, QUERY));
    results.measure(
        START_COMMAND, () -> start(order.bennu(), "sql", url, "--format=csv", "-e", QUERY));
    results.measure(FILE, () -> load(url));
  }

  /** A first run, which makes the database and fills the system's file cache, does not count. */
  private Measurement start(List<String> program, String... args) throws SQLException {
    Path output = arena.file("output");
    Timing.Call start = (n, digest) -> {
      Processes.time(output, program, args);
      try {
        WrongAnswer.unless(Files.readAllLines(output).contains("1"), QUERY + " did not give 1");
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    };
    Timing.once(start);
    return Timing.median(arena.boxes(BOXES_OF_STARTS), start);
  }

  /** No connection is open meanwhile, as the loader of an embedded database opens it itself. */
  private Measurement load(String url) throws SQLException {
    Dialect dialect = Dialect.of(url, arena.job().forced());
    MetricRows data = new MetricRows(arena.job().rows(), arena.draws());
    String drop = "DROP TABLE IF EXISTS " + TABLE.name();
    try (Connection connection = dialect.connect();
        Statement statement = connection.createStatement()) {
      statement.execute(drop);
      statement.execute(dialect.create(TABLE));
    }
    double nanos = runLoader(url, dialect, write(data));
    try (Connection connection = dialect.connect();
        Statement statement = connection.createStatement()) {
      new MetricWrites(arena, TABLE, data).checkLoaded(connection, data.rows());
      statement.execute(drop);
    }
    return Measurement.of(nanos / data.rows());
  }

  /** Bennu and Phoenix are timed from the start of their JVM, and COPY from an open connection. */
  private double runLoader(String url, Dialect dialect, Path file) throws SQLException {
    Path output = arena.file("output");
    if (url.startsWith("jdbc:bennu:")) {
      return Processes.time(
          output, arena.order().bennu(), "load", url, TABLE.name(), file.toString());
    }
    if (url.startsWith("jdbc:phoenix:")) {
      return Processes.time(
          output,
          arena.order().java(),
          "org.apache.phoenix.util.PhoenixRuntime",
          "-t",
          TABLE.name().toUpperCase(Locale.ROOT),
          "-h",
          "in-line",
          url.substring("jdbc:phoenix:".length()),
          file.toString());
    }
    try (Connection connection = dialect.connect()) {
      return Timing.once((n, digest) -> Copy.run(connection, file)).value();
    }
  }

  /** No value needs quotes. */
  private Path write(MetricRows data) {
    Path file = arena.file("rows.csv");
    try (Writer out = Files.newBufferedWriter(file)) {
      // Phoenix's loader takes the header's names as they are.
      out.write(TABLE.columns().stream()
          .map(column -> column.name().toUpperCase(Locale.ROOT))
          .collect(joining(",", "", "\n")));
      for (int row = 0; row < data.rows(); row++) {
        out.write(data.row(row).stream().map(String::valueOf).collect(joining(",", "", "\n")));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return file;
  }

  /** A class of its own, as other contestants' JVMs may lack PostgreSQL's driver. */
  private static final class Copy {
    static void run(Connection connection, Path file) throws SQLException {
      try (InputStream in = Files.newInputStream(file)) {
        connection
            .unwrap(PGConnection.class)
            .getCopyAPI()
            .copyIn("COPY " + TABLE.name() + " FROM STDIN (FORMAT csv, HEADER)", in);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
