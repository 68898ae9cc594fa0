package io.bennu.engine.cell;

import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.cell.CellFilter;
import io.bennu.api.cell.CellScan;
import io.bennu.api.cell.Cells;
import io.bennu.api.key.KeySelection;
import io.bennu.api.plan.Plan;
import io.bennu.api.scan.BlockFilter;
import io.bennu.api.scan.ScanRequest;
import io.bennu.api.scan.TableScan;
import io.bennu.api.vector.Batch;
import io.bennu.engine.catalog.Definition;
import io.bennu.engine.catalog.Table;
import io.bennu.exec.run.Stage;
import java.util.Iterator;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Starts the scans that read companions. */
public final class CellScans {
  private static final CellFilter NEWEST =
      new CellFilter(CellFilter.ALL_COLUMNS, null, 0, Long.MAX_VALUE, 1);

  /** How many cells to expect in a row. */
  private static final int CELLS_PER_ROW = 32;

  private CellScans() {}

  /** Whether {@link #start} must serve a request, for a read at this commit. */
  public static boolean serves(Table table, ScanRequest request, long commit) {
    Definition definition = table.definition();
    if (request.cells() != null
        || definition.current().options().raw()
        || (!table.companions().isEmpty() && definition.lastVersion().commit() > commit)) {
      return true;
    }
    if (request.hasOnlyDeclaredColumns()) {
      return false;
    }
    List<Column> columns = request.columns();
    for (int i = 0; i < columns.size(); i++) {
      if (DynamicScan.isDynamic(columns.get(i))) {
        return true;
      }
    }
    return false;
  }

  /** {@code plain} scans the same keys for a request that names no dynamic column. */
  public static TableScan start(
      Reading reading,
      Table table,
      ScanRequest request,
      KeySelection keys,
      long rowGoal,
      @Nullable BlockFilter blocks,
      BiFunction<ScanRequest, @Nullable BlockFilter, TableScan> plain) {
    LostPasts.requireWhole(reading, table, keys);
    Definition definition = table.definition();
    TableSchema schema = withTakenCells(
        table, definition.version(request.table().version()).orElse(definition.current()));
    boolean reverse = request.direction() == Plan.Direction.REVERSE;
    CellFilter filter = request.cells();
    if (filter != null) {
      return new Stage(
          1,
          false,
          () -> new CellBatches(
              once(new CellWalk(reading, table, schema, keys, filter, reverse, rowGoal)),
              schema,
              request.columns(),
              CellScan.ALL_ROWS,
              rowGoal));
    }
    return new DynamicScan(
        reading,
        table,
        schema,
        request.columns(),
        blocks,
        (own, ownBlocks) -> schema.options().raw()
            ? new Stage(
                1,
                false,
                () -> new RawRows(
                    new CellWalk(reading, table, schema, keys, NEWEST, reverse, rowGoal), own))
            : plain.apply(
                new ScanRequest(request.table(), own, request.direction(), request.extent()),
                ownBlocks));
  }

  /**
   * The batches of a {@link CellScan}.
   *
   * @param keys the scan's rows
   */
  public static TableScan.PieceReader read(
      Reading reading, Table table, CellScan scan, KeySelection keys) {
    LostPasts.requireWhole(reading, table, keys);
    TableSchema schema = withTakenCells(table, table.definition().asOf(reading.before()));
    CellFilter filter = scan.filter();
    List<Column> columns = CellScan.columns(schema);
    long goal = Math.min(scan.rowLimit(), Batch.MAX_ROWS) * CELLS_PER_ROW;
    if (NewestCells.serves(schema, scan, keys)) {
      return new NewestCells(reading, table, scan, keys, goal);
    }
    CellWalk all = new CellWalk(reading, table, schema, keys, filter, scan.reverse(), goal);
    Supplier<@Nullable CellWalk> rowByRow = () -> all.nextRow()
        ? new CellWalk(
            reading,
            table,
            schema,
            new KeySelection.Points(List.of(all.row())),
            filter,
            false,
            goal)
        : null;
    return new CellBatches(
        scan.reverse() ? rowByRow : once(all), schema, columns, scan.rowLimit(), Batch.MAX_ROWS);
  }

  /**
   * A ROW_TIMESTAMP key dates a {@link Takeover} too, so the past of such a table has those cells
   * in columns that its schema does not have yet.
   */
  private static TableSchema withTakenCells(Table table, TableSchema then) {
    TableSchema today = table.definition().current();
    if (!table.isRowTimestamped() || then.nextColumnId() == today.nextColumnId()) {
      return then;
    }
    Stream<Column> later = today.columns().stream()
        .filter(column -> !column.hidden()
            && column.id() >= then.nextColumnId()
            && then.columns().stream().noneMatch(column::clashesWith));
    Stream<Column> known = then.columns().stream().filter(column -> !column.isKey());
    return Cells.shaped(then, then.key(), Stream.concat(known, later).toList());
  }

  private static Supplier<@Nullable CellWalk> once(CellWalk walk) {
    Iterator<CellWalk> only = List.of(walk).iterator();
    return () -> only.hasNext() ? only.next() : null;
  }
}
