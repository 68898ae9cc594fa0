package io.bennu.bench.dialect;

import java.sql.Connection;
import java.sql.SQLException;

/** The databases in C or C++, which all spell an upsert as PostgreSQL does. */
abstract class OnConflictDialect extends Dialect {
  OnConflictDialect(String url) {
    super(url);
  }

  @Override
  public String upsert(Table table) {
    return "%s ON CONFLICT (%s) DO UPDATE SET %s"
        .formatted(
            insert(table),
            table.key(),
            table.eachValue(column -> column.name() + " = excluded." + column.name()));
  }

  @Override
  public String increment(Table table, String column) {
    return ("INSERT INTO %1$s (%2$s, %3$s) VALUES (?, 1)"
            + " ON CONFLICT (%2$s) DO UPDATE SET %3$s = %1$s.%3$s + 1")
        .formatted(table.name(), table.key(), column);
  }

  @Override
  public int warmUpBoxes() {
    return 3;
  }

  @Override
  public int firstWarmUpBoxes() {
    return 5;
  }

  @Override
  public void beforeManyTables(Connection connection) throws SQLException {
    connection.setAutoCommit(false);
  }
}
