package io.bennu.bench.client;

import io.bennu.bench.dialect.Dialect;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.lang.System.Logger.Level;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Set;
import java.util.stream.Collectors;

/** The main class of a contestant's JVM. Its arguments are a file to read and one to write. */
public final class Client {
  /** The contents of the first file; the second gets an {@link Outcome}. */
  public record Order(String name, String url, Job job) implements Serializable {}

  private static final int WARM_UP_ROWS = 100_000;

  /** About how many boxes one pass over the schedule lasts, on a small table. */
  private static final int BOXES_PER_PASS = 25;

  private Client() {}

  public static void main(String[] args) throws IOException {
    Order order = read(Path.of(args[0]), Order.class);
    int status = 1;
    try {
      write(Path.of(args[1]), run(order));
      status = 0;
    } catch (SQLException | InterruptedException | RuntimeException e) {
      System.getLogger(order.name()).log(Level.ERROR, order.name() + " failed", e);
    }
    // Some drivers leave threads that would keep the JVM alive.
    System.exit(status);
  }

  public static void write(Path file, Serializable value) throws IOException {
    try (var out = new ObjectOutputStream(Files.newOutputStream(file))) {
      out.writeObject(value);
    }
  }

  /** Reads a file that this run wrote, in a folder of its own. */
  public static <T> T read(Path file, Class<T> type) throws IOException {
    try (var in = new ObjectInputStream(Files.newInputStream(file))) {
      return type.cast(in.readObject());
    } catch (ClassNotFoundException e) {
      throw new IOException(e);
    }
  }

  private static Outcome run(Order order) throws SQLException, InterruptedException {
    Job job = order.job();
    Dialect dialect = Dialect.of(order.url(), job.forced());
    try (Connection connection = dialect.connect()) {
      System.err.println(order.name() + ": warming up");
      Dataset scratch = new Dataset(Math.min(job.rows(), WARM_UP_ROWS), job.seed() + 1);
      Duration box = job.box().multipliedBy(dialect.warmUpBoxes()).dividedBy(BOXES_PER_PASS);
      Arena warmUp = new Arena(dialect, connection, "bennu_warm_", scratch, box);
      Set<Operation> wanted = job.operations().stream()
          .filter(operation -> operation.isRunBy(dialect))
          .collect(Collectors.toSet());
      Results results = new Results(
          wanted,
          (operation, measurement) -> System.err.printf(
              "%s: %s: %s%n", order.name(), operation.title(), Figures.time(measurement.nanos())));
      new Schedule(warmUp, results.rehearsal()).run();
      new Accounts(warmUp).run(results.rehearsal());
      new RawCells(warmUp).run(results.rehearsal());
      new History(warmUp).run(results.rehearsal());

      System.err.println(order.name() + ": loading " + job.rows() + " rows");
      Dataset data = new Dataset(job.rows(), job.seed());
      Arena arena = new Arena(dialect, connection, "bennu_bench_", data, job.box());
      new Schedule(arena, results).run();
      new Accounts(arena).run(results);
      new RawCells(arena).run(results);
      new History(arena).run(results);
      new Tpch(arena, job.scale()).run(results);

      DatabaseMetaData about = connection.getMetaData();
      return new Outcome(
          about.getDatabaseProductName() + " " + about.getDatabaseProductVersion(),
          dialect.hasTimeTravel(),
          wanted,
          results.measurements,
          results.failures);
    }
  }
}
