package io.bennu.bench.dialect;

import io.bennu.cells.Bytes;
import io.bennu.cells.Cell;
import io.bennu.cells.CellScanner;
import io.bennu.cells.CellStore;
import io.bennu.cells.CellTable;
import io.bennu.cells.Family;
import io.bennu.cells.Mutation;
import io.bennu.cells.Read;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** Bennu's cell API. */
final class BennuCells implements CellClient {
  private final Connection connection;
  private final String name;
  private final CellTable table;

  BennuCells(Connection connection, String name, String options) throws SQLException {
    this.connection = connection;
    this.name = name;
    execute("DROP TABLE IF EXISTS " + name);
    table = connection
        .unwrap(CellStore.class)
        .createTable(name, FAMILIES.stream().map(Family::named).toArray(Family[]::new));
    if (!options.isEmpty()) {
      execute("ALTER TABLE " + name + " SET " + options);
    }
  }

  @Override
  public void put(List<Row> rows) throws SQLException {
    List<Mutation> mutations = new ArrayList<>(rows.size());
    for (Row row : rows) {
      Mutation mutation = Mutation.of(Bytes.of(row.key()));
      for (Put put : row.cells()) {
        mutation.put(put.family(), Bytes.of(put.qualifier()), Bytes.of(put.value()));
      }
      mutations.add(mutation);
    }
    table.mutate(mutations);
  }

  @Override
  public void get(byte[] row, Reader reader) throws SQLException {
    table.get(Read.row(Bytes.of(row))).forEach(cell -> read(cell, reader));
  }

  @Override
  public void scan(Reader reader) throws SQLException {
    try (CellScanner cells = table.scan(Read.all())) {
      for (Cell cell = cells.next(); cell != null; cell = cells.next()) {
        read(cell, reader);
      }
    }
  }

  private static void read(Cell cell, Reader reader) {
    reader.cell(cell.row().toArray(), cell.qualifier().toArray(), cell.value().toArray());
  }

  @Override
  public void maintain() throws SQLException {
    execute("COMPACT TABLE " + name);
  }

  @Override
  public void close() throws SQLException {
    execute("DROP TABLE " + name);
  }

  private void execute(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }
}
