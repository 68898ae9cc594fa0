package io.bennu.bench.client;

import static java.util.stream.Collectors.joining;

import io.bennu.bench.dialect.Dialect;
import io.bennu.bench.dialect.Table;
import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Locale;
import org.postgresql.PGConnection;

/** The steps of the race of file loaders that need a contestant's driver, and so its JVM. */
public final class FileSteps {
  public static final String TABLE = "bennu_bench_file";

  /** Starts the line that gives a step's result, among whatever a driver prints. */
  public static final String RESULT = "result: ";

  private static final Table METRICS = Dataset.metrics(TABLE);

  private FileSteps() {}

  /**
   * Writes the benchmark's rows as CSV, and returns what {@code sum} must give once they are in.
   */
  public static String write(Job job, Path file) throws IOException {
    Dataset data = new Dataset(job.rows(), job.seed());
    long sent = 0;
    try (Writer out = Files.newBufferedWriter(file)) {
      // Phoenix's loader takes the header's names as they are.
      out.write(METRICS.columns().stream()
          .map(column -> column.name().toUpperCase(Locale.ROOT))
          .collect(joining(",", "", "\n")));
      for (int row = 0; row < job.rows(); row++) {
        List<Object> values = data.row(row);
        out.write(values.stream().map(String::valueOf).collect(joining(",", "", "\n")));
        sent += data.sent(row);
      }
    }
    return job.rows() + " " + sent;
  }

  /** The arguments are a step, a URL, whether commits are forced, and the file. */
  public static void main(String[] args) throws IOException, SQLException {
    Dialect dialect = Dialect.of(args[1], Boolean.parseBoolean(args[2]));
    try (Connection connection = dialect.connect();
        Statement statement = connection.createStatement()) {
      String result = switch (args[0]) {
        case "create" -> create(statement, dialect);
        case "copy" -> Copy.nanos(connection, Path.of(args[3]));
        default -> sum(statement);
      };
      System.out.println(RESULT + result);
    }
    // Some drivers leave threads running.
    System.exit(0);
  }

  private static String create(Statement statement, Dialect dialect) throws SQLException {
    statement.execute("DROP TABLE IF EXISTS " + TABLE);
    statement.execute(dialect.create(METRICS));
    return TABLE;
  }

  private static String sum(Statement statement) throws SQLException {
    try (ResultSet sums = statement.executeQuery("SELECT COUNT(*), SUM(sent) FROM " + TABLE)) {
      return sums.next() ? sums.getLong(1) + " " + sums.getLong(2) : "";
    }
  }

  /** A class of its own, as other contestants' JVMs lack PostgreSQL's driver. */
  private static final class Copy {
    static String nanos(Connection connection, Path file) throws IOException, SQLException {
      long start = System.nanoTime();
      try (InputStream in = Files.newInputStream(file)) {
        connection
            .unwrap(PGConnection.class)
            .getCopyAPI()
            .copyIn("COPY " + TABLE + " FROM STDIN (FORMAT csv, HEADER)", in);
      }
      return Long.toString(System.nanoTime() - start);
    }
  }
}
