package io.bennu.bench;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** Races Bennu's Avatica server against the stock one, each in a process of its own. */
final class AvaticaRace {
  private static final int MAX_ROWS = 200_000;
  private static final int BATCH_ROWS = 2_000;
  private static final int ROUNDS = 5;
  private static final int CHECKED_KEYS = 200;

  /** The stock server is also raced at this, as its default of 100 holds it back. */
  private static final int TUNED_FETCH_SIZE = 10_000;

  private final int rows;
  private final Duration box;

  /** A client and its server. A fetch size of 0 leaves the default. */
  private record Lane(String name, String url, int fetchSize) {}

  /** Median times, and a hash of the values that were read. */
  private record Result(Lane lane, double pointMicros, double fetchMillis, long hash) {}

  private interface Step {
    void run(int count) throws SQLException;
  }

  AvaticaRace(int rows, Duration box) {
    this.rows = Math.min(rows, MAX_ROWS);
    this.box = box;
  }

  /** Prints a table, and returns whether all read the same values. */
  boolean run(Path dir, PrintWriter out) throws IOException, SQLException {
    List<Result> results = new ArrayList<>();
    try (Workspace space = new Workspace(dir)) {
      Jvm jvm = new Jvm(Jvm.ownClasspath(), List.of("-Xmx1g"));
      String stock = stockUrl(address(space, jvm.command(StockAvaticaServer.class.getName())));
      String data = space.folder().resolve("data").toString();
      String bennu = address(
          space,
          jvm.command(
              "io.bennu.cli.Main", "server", "--data", data, "--port", "0", "--avatica-port", "0"));
      fill(stock);
      fill(stockUrl(bennu));
      for (Lane lane : List.of(
          new Lane("Avatica's client, stock server on H2", stock, 0),
          new Lane("The same, fetch size " + TUNED_FETCH_SIZE, stock, TUNED_FETCH_SIZE),
          new Lane("Avatica's client, Bennu", stockUrl(bennu), 0),
          new Lane("Thin driver, Bennu", "jdbc:bennu:avatica:" + bennu, 0))) {
        results.add(measure(lane));
      }
    }
    boolean agreed = results.stream().map(Result::hash).distinct().count() == 1;
    out.printf(
        "| Client and server | Point query, µs | Fetch of %d rows, ms |%n|---|--:|--:|%n", rows);
    results.forEach(result -> out.format(
        Locale.ROOT,
        "| %s | %.1f | %.1f |%n",
        result.lane.name,
        result.pointMicros,
        result.fetchMillis));
    out.println(agreed ? "\nAll gave the same answers." : "\nFAILED: the answers differ.");
    out.flush();
    return agreed;
  }

  private static String stockUrl(String address) {
    return "jdbc:avatica:remote:url=" + address + ";serialization=protobuf";
  }

  private static String address(Workspace space, ProcessBuilder command) throws IOException {
    BufferedReader output = space.start(command.redirectError(Redirect.INHERIT)).inputReader();
    return output
        .lines()
        .filter(line -> line.contains("http://"))
        .map(line -> line.substring(line.indexOf("http://")))
        .findFirst()
        .orElseThrow(() -> new IOException("a server did not start"));
  }

  private void fill(String url) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      statement.execute(
          "CREATE TABLE race (id BIGINT PRIMARY KEY, host VARCHAR(20), hits INTEGER, ratio DOUBLE, note VARCHAR(40))");
      try (PreparedStatement insert =
          connection.prepareStatement("INSERT INTO race VALUES (?, ?, ?, ?, ?)")) {
        for (int id = 0; id < rows; id++) {
          insert.setLong(1, id);
          insert.setString(2, "host-" + id % 100);
          insert.setInt(3, id % 9_973);
          insert.setDouble(4, id / 7.0);
          insert.setString(5, "note " + Long.toHexString(id * 0x9E3779B97F4A7C15L));
          insert.addBatch();
          if ((id + 1) % BATCH_ROWS == 0 || id + 1 == rows) {
            insert.executeBatch();
          }
        }
      }
    }
  }

  private Result measure(Lane lane) throws SQLException {
    try (Connection connection = DriverManager.getConnection(lane.url);
        PreparedStatement point = connection.prepareStatement("SELECT * FROM race WHERE id = ?");
        PreparedStatement all = connection.prepareStatement("SELECT * FROM race")) {
      if (lane.fetchSize > 0) {
        all.setFetchSize(lane.fetchSize);
      }
      long hash = read(all);
      for (int i = 0; i < CHECKED_KEYS; i++) {
        hash = 31 * hash + lookUp(point, i);
      }
      return new Result(
          lane, nanos(i -> lookUp(point, i)) / 1e3, nanos(i -> read(all)) / 1e6, hash);
    }
  }

  private long lookUp(PreparedStatement point, int count) throws SQLException {
    point.setLong(1, count * 7_919L % rows);
    return read(point);
  }

  /** Reads every value. The order of the rows does not count. */
  private static long read(PreparedStatement query) throws SQLException {
    long hash = 0;
    try (ResultSet row = query.executeQuery()) {
      while (row.next()) {
        long numbers =
            31 * (31 * row.getLong(1) + row.getInt(3)) + Double.hashCode(row.getDouble(4));
        hash +=
            31 * (31 * numbers + row.getString(2).hashCode()) + row.getString(5).hashCode();
      }
    }
    return hash;
  }

  /** The median of some rounds' mean times, after twice as many rounds to warm up. */
  private double nanos(Step step) throws SQLException {
    double[] means = new double[3 * ROUNDS];
    for (int round = 0; round < means.length; round++) {
      long start = System.nanoTime();
      int count = 0;
      do {
        step.run(count++);
      } while (System.nanoTime() - start < box.toNanos());
      means[round] = (double) (System.nanoTime() - start) / count;
    }
    Arrays.sort(means, 2 * ROUNDS, means.length);
    return means[2 * ROUNDS + ROUNDS / 2];
  }
}
