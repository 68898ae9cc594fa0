package io.bennu.bench.endurance;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;

/** The child that puts the {@link Sales} into SQLite, and times the same scattered gets there. */
final class SqliteGets {
  private SqliteGets() {}

  /** Takes the file and the rows. SQLite's cache is as large as the heap, and it maps nothing. */
  public static void main(String[] args) throws SQLException {
    Sales sales = new Sales(Long.parseLong(args[1]));
    try (Connection connection = DriverManager.getConnection("jdbc:sqlite:" + args[0]);
        Statement statement = connection.createStatement()) {
      statement.execute("PRAGMA cache_size = -" + Runtime.getRuntime().maxMemory() / 1024);
      statement.execute("PRAGMA mmap_size = 0");
      statement.execute("PRAGMA journal_mode = OFF");
      statement.execute("CREATE TABLE sale " + Sales.COLUMNS + " WITHOUT ROWID");
      load(connection, sales);
      statement.execute("PRAGMA journal_mode = WAL");
      Child.report(LargeSteps.SCATTERED_GET, sales.timeScatteredGets(connection));
    }
  }

  private static void load(Connection connection, Sales sales) throws SQLException {
    connection.setAutoCommit(false);
    try (PreparedStatement insert =
        connection.prepareStatement("INSERT INTO sale VALUES (?, ?, ?, ?, ?, ?, ?)")) {
      for (long id = 0; id < sales.rows(); id++) {
        int parameter = 1;
        for (long number : sales.numbers(id)) {
          insert.setLong(parameter++, number);
        }
        insert.setString(parameter, Sales.note(id));
        insert.addBatch();
        if (id % Meters.BATCH_ROWS == 0) {
          insert.executeBatch();
        }
      }
      insert.executeBatch();
    }
    connection.setAutoCommit(true);
  }
}
