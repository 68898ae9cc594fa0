package io.bennu.jdbc;

import io.bennu.api.ReadView;
import io.bennu.api.catalog.RawDdl;
import io.bennu.api.catalog.TableName;
import io.bennu.api.cell.CellEdit;
import io.bennu.api.cell.Mutated;
import io.bennu.api.cell.RowMutation;
import io.bennu.cells.Bytes;
import io.bennu.cells.Cell;
import io.bennu.cells.CellScanner;
import io.bennu.cells.CellTable;
import io.bennu.cells.Condition;
import io.bennu.cells.Mutation;
import io.bennu.cells.Read;
import io.bennu.jdbc.session.CellCalls;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One table of the cell API. */
record BennuCellTable(BennuConnection connection, CellCalls calls, TableName table)
    implements CellTable {
  @Override
  public void addFamily(String name) throws SQLException {
    Errors.required(name, "The family's name");
    connection.run(() -> calls.define(new RawDdl.AddFamilies(table, List.of(name))));
  }

  @Override
  public long mutate(Mutation mutation) throws SQLException {
    return apply(List.of(CellRequests.mutation(mutation))).timestamp();
  }

  @Override
  public long mutate(List<Mutation> mutations) throws SQLException {
    List<RowMutation> rows = new ArrayList<>();
    for (Mutation mutation : Errors.required(mutations, "The list of mutations")) {
      rows.add(CellRequests.mutation(mutation));
    }
    return apply(rows).timestamp();
  }

  @Override
  public boolean checkAndMutate(
      Condition condition, Mutation mutation, @Nullable Mutation otherwise) throws SQLException {
    return apply(List.of(CellRequests.conditional(condition, mutation, otherwise)))
        .held()
        .get(0);
  }

  @Override
  public long increment(Bytes row, String family, Bytes qualifier, long amount)
      throws SQLException {
    CellEdit edit = CellEdit.increment(
        CellRequests.family(family), CellRequests.bytes(qualifier, "The qualifier"), amount);
    byte[] key = CellRequests.bytes(row, "The row key");
    return apply(List.of(new RowMutation(key, List.of(edit)))).sums().get(0);
  }

  private Mutated apply(List<RowMutation> rows) throws SQLException {
    return connection.call(() -> calls.mutate(table, rows));
  }

  @Override
  public List<Cell> get(Read read) throws SQLException {
    List<Cell> cells = new ArrayList<>();
    try (CellScanner scanner = open(read)) {
      for (Cell cell = scanner.next(); cell != null; cell = scanner.next()) {
        cells.add(cell);
      }
    }
    return cells;
  }

  @Override
  public CellScanner scan(Read read) throws SQLException {
    BennuCellScanner scanner = open(read);
    connection.scanners.add(scanner);
    return scanner;
  }

  @Override
  public String toString() {
    return "The cells of " + table;
  }

  private BennuCellScanner open(Read read) throws SQLException {
    long asOf = Errors.required(read, "The read").time().asOf();
    Errors.requireNotNegative(asOf, "The time to read as of");
    var scan = CellRequests.scan(table, read);
    long before = asOf == Long.MAX_VALUE ? ReadView.UNBOUNDED : asOf + 1;
    return new BennuCellScanner(
        connection,
        connection.call(() -> calls.read(scan, before, connection.session().newInterrupter())));
  }
}
