package io.bennu.cluster.foreign;

import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.cell.CellFilter;
import io.bennu.api.cell.CellScan;
import io.bennu.api.error.SqlError;
import io.bennu.api.key.KeySelection;
import io.bennu.api.mapping.ForeignSource;
import io.bennu.api.mapping.MappedTables;
import io.bennu.api.plan.Plan;
import io.bennu.api.scan.BlockFilter;
import io.bennu.api.scan.ScanRequest;
import io.bennu.api.scan.TableScan;
import io.bennu.cluster.base.ForeignTables;
import io.bennu.exec.run.Stage;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One query's reads of foreign tables. Any thread may call it. */
final class QueryReads implements ForeignSource.Reads {
  final ForeignTables tables;
  private final BooleanSupplier cancelled;
  private final Set<ForeignTables.Reader> open = ConcurrentHashMap.newKeySet();

  QueryReads(ForeignTables tables, BooleanSupplier cancelled) {
    this.tables = tables;
    this.cancelled = cancelled;
  }

  @Override
  public TableScan scan(
      TableSchema table,
      long before,
      ScanRequest request,
      KeySelection keys,
      long rowGoal,
      @Nullable BlockFilter blocks) {
    boolean reverse = request.direction() == Plan.Direction.REVERSE;
    CellFilter filter = request.cells();
    if (filter == null) {
      RowLayout layout = new RowLayout(table, request.columns());
      return pieces(
          table,
          keys,
          reverse,
          layout.wanted(before, blocks),
          rowGoal,
          cells -> new RowBatches(cells, layout, rowGoal));
    }
    CellChoice choice = new CellChoice(table, filter, before);
    return pieces(
        table,
        keys,
        reverse,
        choice.wanted(),
        rowGoal,
        cells -> new VersionBatches(
            cells, choice, request.columns(), reverse, CellScan.ALL_ROWS, rowGoal));
  }

  @Override
  public TableScan cells(TableSchema table, long before, CellScan scan, KeySelection keys) {
    CellChoice choice = new CellChoice(table, scan.filter(), before);
    List<Column> columns = CellScan.columns(table);
    return pieces(
        table,
        keys,
        scan.reverse(),
        choice.wanted(),
        scan.rowLimit(),
        cells ->
            new VersionBatches(cells, choice, columns, false, scan.rowLimit(), Long.MAX_VALUE));
  }

  private TableScan pieces(
      TableSchema table,
      KeySelection keys,
      boolean reverse,
      ForeignTables.@Nullable Wanted wanted,
      long rowGoal,
      Function<PieceCells, TableScan.PieceReader> batches) {
    if (wanted == null) {
      return Stage.concat(List.of());
    }
    Pieces pieces = Pieces.of(tables, MappedTables.source(table), keys, reverse, wanted);
    return new Stage(
        pieces.list().size(), true, () -> batches.apply(new PieceCells(this, pieces, rowGoal)));
  }

  ForeignTables.Reader opened(ForeignTables.Reader reader) {
    open.add(reader);
    return reader;
  }

  void checkCancelled() {
    if (cancelled.getAsBoolean()) {
      throw SqlError.CANCELLED.with("The statement was cancelled.");
    }
  }

  void close(ForeignTables.Reader reader) {
    if (open.remove(reader)) {
      reader.close();
    }
  }

  @Override
  public void close() {
    open.forEach(this::close);
  }
}
