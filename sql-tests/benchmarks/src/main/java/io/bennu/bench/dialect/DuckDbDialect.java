package io.bennu.bench.dialect;

import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Date;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.util.Iterator;
import java.util.List;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;

/** DuckDB, with its defaults. It forces every commit to disk, and has no setting against that. */
final class DuckDbDialect extends OnConflictDialect {
  DuckDbDialect(String url) {
    super(url);
  }

  @Override
  List<String> maintenance(Table table) {
    return List.of("ANALYZE " + table.name(), "CHECKPOINT");
  }

  /** Its JDBC batches run row by row, far too slowly to fill the table. */
  @Override
  public void bulkLoad(Connection connection, Table table, Iterator<List<Object>> rows)
      throws SQLException {
    try (DuckDBAppender appender =
        connection.unwrap(DuckDBConnection.class).createAppender(table.name())) {
      while (rows.hasNext()) {
        appender.beginRow();
        for (Object value : rows.next()) {
          append(appender, value);
        }
        appender.endRow();
      }
      appender.flush();
    }
  }

  private static void append(DuckDBAppender appender, @Nullable Object value) throws SQLException {
    if (value == null) {
      appender.appendNull();
    } else if (value instanceof byte[] bytes) {
      appender.append(bytes);
    } else if (value instanceof Timestamp time) {
      appender.append(time.toLocalDateTime());
    } else if (value instanceof Date day) {
      appender.append(day.toLocalDate());
    } else if (value instanceof BigDecimal number) {
      appender.append(number);
    } else if (value instanceof Double number) {
      appender.append(number.doubleValue());
    } else if (value instanceof Long number) {
      appender.append(number.longValue());
    } else if (value instanceof Integer number) {
      appender.append(number.intValue());
    } else {
      appender.append((String) value);
    }
  }

  @Override
  public boolean has(Feature feature) {
    return feature == Feature.TPCH
        || feature == Feature.SPACE
        || (super.has(feature) && feature != Feature.SERIALIZABLE);
  }

  /** Writers take turns, as a lost conflict closes the driver's prepared statement. */
  @Override
  public synchronized void commit(Connection connection, Work work) throws SQLException {
    work.run();
  }

  /** With the key's index. No other table exists then. */
  @Override
  public long bytes(Connection connection, Table table, Path folder) throws SQLException {
    return number(connection, "SELECT SUM(used_blocks * block_size) FROM pragma_database_size()");
  }

  /** It looks up only by an index of one column. */
  @Override
  String indexed(Table table, String column, String covered) {
    return "(" + column + ")";
  }
}
