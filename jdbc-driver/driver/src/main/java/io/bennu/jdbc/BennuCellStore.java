package io.bennu.jdbc;

import io.bennu.api.catalog.RawDdl;
import io.bennu.api.catalog.TableName;
import io.bennu.cells.CellStore;
import io.bennu.cells.CellTable;
import io.bennu.cells.Family;
import io.bennu.jdbc.session.CellCalls;
import java.sql.SQLException;

/** The cell API of one connection. */
record BennuCellStore(BennuConnection connection, CellCalls calls) implements CellStore {
  @Override
  public CellTable createTable(String name, Family... families) throws SQLException {
    return create(name, false, families);
  }

  @Override
  public CellTable createTableIfNotExists(String name, Family... families) throws SQLException {
    return create(name, true, families);
  }

  private CellTable create(String name, boolean ifNotExists, Family[] families)
      throws SQLException {
    TableName table = resolve(name);
    RawDdl creation = CellRequests.creation(table, ifNotExists, families);
    connection.run(() -> calls.define(creation));
    return new BennuCellTable(connection, calls, table);
  }

  @Override
  public CellTable table(String name) throws SQLException {
    return new BennuCellTable(connection, calls, resolve(name));
  }

  @Override
  public String toString() {
    return "The cell store of a Bennu connection";
  }

  private TableName resolve(String name) throws SQLException {
    Errors.required(name, "The table's name");
    return connection.call(() -> calls.resolve(name));
  }
}
