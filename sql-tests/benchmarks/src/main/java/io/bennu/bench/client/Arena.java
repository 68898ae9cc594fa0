package io.bennu.bench.client;

import io.bennu.bench.dialect.Dialect;
import io.bennu.bench.dialect.Table;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;

/**
 * One set of tables, with the connection and data to use on them.
 *
 * @param connection in auto-commit mode between operations
 * @param prefix starts the name of each table
 */
record Arena(Dialect dialect, Connection connection, String prefix, Dataset data, Duration box) {
  /** How long an operation is repeated before it is timed. */
  Duration warmUp() {
    return box.multipliedBy(dialect.warmUpBoxes());
  }

  Table metrics() {
    return Dataset.metrics(prefix + "metrics");
  }

  /** A second table of metrics, for the load whose size differs among contestants. */
  Table looped() {
    return Dataset.metrics(prefix + "looped");
  }

  Table owners() {
    return Dataset.owners(prefix + "owners");
  }

  void create(Table table) throws SQLException {
    drop(table);
    execute(dialect.create(table));
  }

  void drop(Table table) throws SQLException {
    execute("DROP TABLE IF EXISTS " + table.name());
  }

  void execute(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }
}
