package io.bennu.bench.dialect;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Properties;

/** How a database is opened, tuned and written to. This class suits one that has no subclass. */
public class Dialect extends Syntax {
  /** Work with a database. */
  public interface Work {
    void run() throws SQLException;
  }

  private static final int BULK_CELLS_PER_COMMIT = 200_000;

  private final String url;

  Dialect(String url) {
    this.url = url;
  }

  /** The dialect for a URL. If {@code forced}, each commit must reach the disk. */
  public static Dialect of(String url, boolean forced) {
    return of(url, url, forced);
  }

  /** For a database that is reached by {@code url}, and by its own driver at {@code directUrl}. */
  public static Dialect of(String directUrl, String url, boolean forced) {
    return switch (directUrl.replaceFirst("^jdbc:(\\w+).*", "$1")) {
      case "bennu" -> new BennuDialect(url, forced, url.equals(directUrl));
      case "phoenix" -> new PhoenixDialect(url);
      case "h2" -> new H2Dialect(url, forced);
      case "sqlite" -> new SqliteDialect(url, forced);
      case "duckdb" -> new DuckDbDialect(url);
      case "postgresql" -> new PostgresDialect(url);
      default -> new Dialect(url);
    };
  }

  /** Opens a tuned connection in auto-commit mode. */
  public Connection connect() throws SQLException {
    return open(settings());
  }

  /** Opens a connection that reads the past, if {@link #hasTimeTravel}. */
  public Connection connectAt(long epochMillis) throws SQLException {
    Map<String, String> settings = new HashMap<>(settings());
    settings.put("CurrentSCN", Long.toString(epochMillis));
    return open(settings);
  }

  public boolean hasTimeTravel() {
    return false;
  }

  public boolean has(Feature feature) {
    return feature == Feature.TRANSACTIONS
        || feature == Feature.SERIALIZABLE
        || feature == Feature.WINDOWS;
  }

  /** Prepares to make many tables, after which nothing more is written. It may end auto-commit. */
  public void beforeManyTables(Connection connection) throws SQLException {}

  /** Only with {@link Feature#CELLS}. */
  public CellClient cells(Connection connection, String table) throws SQLException {
    throw new SQLException("It has no API for cells");
  }

  /** What an administrator would add to the tables of TPC-H. */
  public List<String> tpchTuning() {
    return List.of();
  }

  /** The longest warm-up of an operation, in boxes. A database in Java waits for the JIT. */
  public int warmUpBoxes() {
    return 10;
  }

  /** The warm-up of the first operation of a kind, in boxes. */
  public int firstWarmUpBoxes() {
    return 20;
  }

  /** Only with {@link Feature#SPACE}: a maintained table's bytes, without any log. */
  public long bytes(Connection connection, Table table, Path folder) throws SQLException {
    throw new SQLException(Feature.SPACE.lack());
  }

  static long number(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      result.next();
      return result.getLong(1);
    }
  }

  /** What an administrator would run after a load. */
  List<String> maintenance(Table table) {
    return List.of();
  }

  /** What keeps a table from taking space after it is dropped. */
  List<String> erasure(Table table) {
    return List.of();
  }

  public void maintain(Connection connection, Table table) throws SQLException {
    run(connection, maintenance(table));
  }

  public void erase(Connection connection, Table table) throws SQLException {
    run(connection, erasure(table));
  }

  private static void run(Connection connection, List<String> statements) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      for (String sql : statements) {
        statement.execute(sql);
      }
    }
  }

  /** Runs work that ends in a commit, again if it loses a conflict, and as durably as asked. */
  public void commit(Connection connection, Work work) throws SQLException {
    while (true) {
      try {
        work.run();
        return;
      } catch (SQLException e) {
        if (!isConflict(e)) {
          throw e;
        }
        if (!connection.getAutoCommit()) {
          connection.rollback();
        }
      }
    }
  }

  boolean isConflict(SQLException e) {
    return "40001".equals(e.getSQLState());
  }

  public static void bind(PreparedStatement statement, List<Object> row) throws SQLException {
    for (int i = 0; i < row.size(); i++) {
      statement.setObject(i + 1, row.get(i));
    }
  }

  /** Adds rows outside any timing, in the quickest way. */
  public void bulkLoad(Connection connection, Table table, Iterator<List<Object>> rows)
      throws SQLException {
    connection.setAutoCommit(false);
    try (PreparedStatement statement = connection.prepareStatement(insert(table))) {
      for (long count = 1; rows.hasNext(); count++) {
        bind(statement, rows.next());
        statement.addBatch();
        if (count % (BULK_CELLS_PER_COMMIT / table.columns().size()) == 0 || !rows.hasNext()) {
          statement.executeBatch();
          connection.commit();
        }
      }
    } finally {
      connection.setAutoCommit(true);
    }
  }

  /** Connection properties. */
  Map<String, String> settings() {
    return Map.of();
  }

  private Connection open(Map<String, String> settings) throws SQLException {
    Properties properties = new Properties();
    properties.putAll(settings);
    Connection connection = DriverManager.getConnection(url, properties);
    connection.setAutoCommit(true);
    return connection;
  }
}
