package io.bennu.cells;

import java.sql.SQLException;

/**
 * A connection's way to raw tables: {@code connection.unwrap(CellStore.class)}. Each call takes
 * effect at once, apart from the connection's transaction.
 *
 * <p>A table's name is written as in SQL, so it is folded to capitals unless it is in double
 * quotes, and may follow a schema.
 */
public interface CellStore {
  /** Makes a raw table with at least one family. It fails if the name is taken. */
  CellTable createTable(String name, Family... families) throws SQLException;

  /** The same, but leaves a table that exists as it is. */
  CellTable createTableIfNotExists(String name, Family... families) throws SQLException;

  /** A table to read and write. If there is none, its first use fails. */
  CellTable table(String name) throws SQLException;
}
