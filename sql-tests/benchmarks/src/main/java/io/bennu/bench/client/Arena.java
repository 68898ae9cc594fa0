package io.bennu.bench.client;

import io.bennu.bench.dialect.Dialect;
import io.bennu.bench.dialect.Table;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** A contestant's database, and what a suite does with it. */
public final class Arena implements AutoCloseable {
  /** Starts the name of each table. */
  public static final String PREFIX = "bennu_bench_";

  private static final int FETCH_SIZE = 10_000;
  private static final int MOST_PATIENCE = 4;

  private final Order order;
  private final Dialect dialect;
  private final Connection connection;
  private final Connection direct;
  private final Watchdog watchdog;

  Arena(Order order) throws SQLException {
    this.order = order;
    Dialect own = Dialect.of(order.directUrl(), order.job().forced());
    dialect = Dialect.of(order.directUrl(), order.url(), order.job().forced());
    connection = dialect.connect();
    direct = order.url().equals(order.directUrl()) ? connection : own.connect();
    watchdog = new Watchdog(order.job().limit());
  }

  public Order order() {
    return order;
  }

  public Job job() {
    return order.job();
  }

  public Dialect dialect() {
    return dialect;
  }

  /** In auto-commit mode between operations. */
  public Connection connection() {
    return connection;
  }

  Watchdog watchdog() {
    return watchdog;
  }

  public Draws draws() {
    return new Draws(Draws.mix(job().seed()));
  }

  /** The size of a table that has one row for so many of the largest. */
  public int rows(int divisor) {
    return Math.max(Job.MIN_ROWS, job().rows() / divisor);
  }

  public Duration boxes(int count) {
    return job().box().multipliedBy(count);
  }

  public Path file(String name) {
    return Path.of(order.folder(), name);
  }

  public Timing timing() {
    int patience = Math.min(MOST_PATIENCE, dialect.warmUpBoxes() / 2);
    return new Timing(job().box(), boxes(dialect.warmUpBoxes()), patience);
  }

  /** For the first operation of its kind, whose warm-up serves the rest and is never cut short. */
  public Timing firstTiming() {
    return new Timing(job().box(), boxes(dialect.firstWarmUpBoxes()), Integer.MAX_VALUE);
  }

  public Calls calls() {
    return calls(timing());
  }

  public Calls calls(Timing timing) {
    return order.access() == Order.Access.SCRIPTS
        ? new ScriptCalls(this, timing)
        : new Calls(this, timing);
  }

  /** A call that runs the query from its text, within the time limit. */
  public Timing.Call query(Connection on, Query query) {
    return (n, digest) -> limited(on, sql -> digest.add(query, sql.executeQuery(query.sql())));
  }

  /** Work with a statement. */
  public interface Use {
    void run(Statement statement) throws SQLException;
  }

  /** Cancels the statement at the time limit. */
  public void limited(Connection on, Use use) throws SQLException {
    try (Statement statement = on.createStatement()) {
      statement.setFetchSize(FETCH_SIZE);
      watchdog.limit(statement, () -> use.run(statement));
    }
  }

  public void create(Table table) throws SQLException {
    drop(table);
    execute(dialect.create(table));
  }

  /** Adds rows outside any timing, in the quickest way. */
  public void fill(Table table, int from, int to, IntFunction<List<Object>> row)
      throws SQLException {
    dialect.bulkLoad(direct, table, IntStream.range(from, to).mapToObj(row).iterator());
  }

  /** Creates, fills and maintains a table. */
  public void make(Table table, int rows, IntFunction<List<Object>> row) throws SQLException {
    create(table);
    fill(table, 0, rows, row);
    maintain(table);
  }

  public void maintain(Table table) throws SQLException {
    dialect.maintain(direct, table);
  }

  /** Drops a table, and leaves none of it to count as another's disk space. */
  public void erase(Table table) throws SQLException {
    dialect.erase(direct, table);
    drop(table);
  }

  public void drop(Table table) throws SQLException {
    execute("DROP TABLE IF EXISTS " + table.name());
  }

  public void execute(String sql) throws SQLException {
    try (Statement statement = direct.createStatement()) {
      statement.execute(sql);
    }
  }

  /** Checks the first row of a query's result. */
  public void expect(String sql, long... values) throws SQLException {
    expect(connection, sql, values);
  }

  public static void expect(Connection on, String sql, long... values) throws SQLException {
    try (Statement statement = on.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      WrongAnswer.unless(result.next(), sql + " gives no row");
      for (int i = 0; i < values.length; i++) {
        long found = result.getLong(i + 1);
        WrongAnswer.unless(found == values[i], sql + " gives " + found + ", not " + values[i]);
      }
    }
  }

  /** Undoes what a failed operation left. It fails if the database no longer answers. */
  void recover() throws SQLException {
    if (!connection.getAutoCommit()) {
      connection.rollback();
      connection.setAutoCommit(true);
    }
    expect("SELECT 1", 1);
  }

  @Override
  public void close() throws SQLException {
    direct.close();
    connection.close();
  }
}
